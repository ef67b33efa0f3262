"""The weights of the reader's networks, and the layers of vision/layers.py in PyTorch."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gridsight.vision import context, networks
from gridsight.vision.belief import SIGNS
from gridsight.vision.classes import DIGITS, GAMES, ROLES, Holds
from gridsight.vision.crops import NUMBER_SIZE, Floats
from gridsight.vision.games.blockblast import strip
from gridsight.vision.layers import margins
from gridsight.vision.locate import NUMBER, PIECE, TRAY_COVER

Shapes = Mapping[str, tuple[int, ...]]
NOTES = 42  # further outputs of the careful network, for its sorter alone
OWN_FEATURES, PAIR_FEATURES = 104, 277  # of groups.py
KERNEL_NORM = 0.8  # of each output's weights, as training leaves them; the rate is made for it


class Network(nn.Module):
    """A layer's shape is its inputs and outputs, after rows and columns if it is a convolution."""

    def __init__(self, layers: Shapes, others: Shapes | None = None) -> None:
        super().__init__()
        self.trained = False
        self.kernels, self.norms, self.linears = (
            nn.ParameterDict(),
            nn.ModuleDict(),
            nn.ModuleDict(),
        )
        for name, (*size, inputs, outputs) in layers.items():
            if size:
                self.kernels[name] = nn.Conv2d(inputs, outputs, (size[0], size[1])).weight
                self.norms[name] = nn.BatchNorm2d(outputs)
            else:
                self.linears[name] = nn.Linear(inputs, outputs)
        self.weights = nn.ParameterDict()
        for name, shape in (others or {}).items():
            self.weights[name] = torch.randn(shape) * (0.5 / shape[0] ** 0.5 if shape[1:] else 0)

    def conv(
        self, name: str, x: Tensor, stride: tuple[int, int] = (1, 1), dilation: int = 1,
        padded: bool = True,
    ) -> Tensor:  # fmt: skip
        kernel = self.kernels[name]
        padding = margins(kernel.shape[2:], dilation, padded)
        kernel, bias = (kernel, None) if self.training else self.folded(name)
        sums = functional.conv2d(x.permute(0, 3, 1, 2), kernel, bias, stride, padding, dilation)
        return torch.relu_(self.norms[name](sums) if self.training else sums).permute(0, 2, 3, 1)

    def folded(self, name: str) -> tuple[Tensor, Tensor]:
        """A convolution's kernel and bias, with its batch norm in them."""
        norm: Any = self.norms[name]
        scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
        return self.kernels[name] * scale[
            :, None, None, None
        ], norm.bias - norm.running_mean * scale

    def linear(self, name: str, x: Tensor) -> Tensor:
        return torch.as_tensor(self.linears[name](x))

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def most(self, x: Tensor, axis: int) -> Tensor:
        return x.max(axis).values

    def attended(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        if query.is_cuda:
            return functional.scaled_dot_product_attention(query, key, value)
        # On a CPU, the fused kernel's gradient takes several times as long.
        return (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1) @ value

    def arrays(self) -> dict[str, Floats]:
        """As the reader takes them."""
        tensors = dict(self.weights.items())
        for name in self.norms:
            kernel, tensors[f"{name}_bias"] = self.folded(name)
            tensors[name] = kernel.permute(2, 3, 1, 0)
        for name, layer in self.linears.items():
            tensors[name], tensors[f"{name}_bias"] = layer.weight.T, layer.bias
        return {
            name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()
        }

    @torch.no_grad()
    def start_from(self, arrays: Mapping[str, Floats]) -> None:
        """Takes the reader's weights. They have no batch statistics, so the norms are frozen."""
        self.eval().trained = True
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        for name, weight in self.weights.items():
            weight.copy_(tensors[name])
        for name, layer in self.linears.items():
            layer.load_state_dict({"weight": tensors[name].T, "bias": tensors[f"{name}_bias"]})
        for name, norm in self.norms.items():
            scale = tensors[name].flatten(0, 2).norm(dim=0) / KERNEL_NORM
            self.kernels[name].copy_((tensors[name] / scale).permute(3, 2, 0, 1))
            norm.load_state_dict({"weight": scale, "bias": tensors[f"{name}_bias"]}, strict=False)


def finder() -> Network:
    network = Network({
        "to2": (4, 4, 4, 16), "to4": (3, 3, 16, 24),
        "to8": (3, 3, 24, 40), "at8": (3, 3, 40, 40),
        "to16": (3, 3, 40, 64), "at16": (3, 3, 64, 64), "more16": (3, 3, 64, 64),
        "to32": (3, 3, 64, 120),
        **dict.fromkeys(("at32", "wide32", "more32", "after"), (3, 3, 120, 120)),
        **dict.fromkeys(("first_qkv", "second_qkv"), (120, 3 * 96)),
        **dict.fromkeys(("first_heard", "second_heard"), (96, 120)),
        "pooled": (1, 1, 120, 128), "spread": (128, 120),
        "up16_narrow": (120, 64), "up16": (3, 3, 64, 64), "wide16": (3, 3, 64, 64),
        "up8_narrow": (64, 40), "up8": (3, 3, 40, 40),
        "up4_narrow": (40, 24), "up4": (3, 3, 24, 24),
        "maps": (24, 10), "whole": (128, 4 + len(GAMES)),
    })  # fmt: skip
    network.get_parameter("linears.maps.bias").data[[PIECE, NUMBER, TRAY_COVER]] = -4  # rare
    return network


def phase() -> Network:
    return Network({
        "to2": (4, 4, 4, 16), "to4": (4, 4, 16, 32), "at4": (3, 3, 32, 32),
        "to8": (4, 4, 32, 48), "at8": (3, 3, 48, 48), "wide8": (3, 3, 48, 48),
        "after": (3, 3, 48, 48),
        "up4_narrow": (48, 32), "up4": (3, 3, 32, 32), "waves": (32, 4),
    })  # fmt: skip


def digits() -> Network:
    layers = {
        "to2": (4, 4, 4, 20), "to4": (3, 3, 20, 32), "to8": (3, 3, 32, 48), "at8": (3, 3, 48, 48),
        "columns": (6, 1, 48, 96), **{f"along{n}": (1, 5, 96, 96) for n in (1, 3, 6)},
        "words_qkv": (96, 3 * 72), "words_heard": (72, 96),
        "digits": (96, 1 + len(DIGITS)), "pooled": (1, 1, 96, 96), "role": (96, len(ROLES)),
        "aim": (96, len(ROLES) + 2),
    }  # fmt: skip
    return Network(layers, {"place": (NUMBER_SIZE[0] // 2, 96)})


def tray() -> Network:
    layers = {
        "to2": (4, 4, 4, 16), "to4": (3, 3, 16, 32), "to8": (3, 3, 32, 32), "at8": (3, 3, 32, 32),
        "columns": (6, 1, 32, 64), "marks": (strip.MARKS, 72), "known": (72, 64),
        **{f"along{n}": (1, 5, 64, 64) for n in (1, 3, 6)},
        "words_qkv": (64, 3 * 72), "words_heard": (72, 64), "after": (1, 3, 64, 64),
        "each": (64, strip.OUTPUTS), "pooled": (1, 1, 64, 72), "whole": (72, 2),
    }  # fmt: skip
    return Network(layers, {"place": (strip.COLUMNS, 64)})


def cells(careful: bool = False) -> Network:
    """The patch network, and the weights of vision/context.py."""
    scale, blocks, outputs = (2, 5, context.OUTPUTS + NOTES) if careful else (1, 3, context.OUTPUTS)
    least, sent, width, hidden = (scale * count for count in (24, 32, 96, 128))
    layers = {
        "to2": (4, 4, 4, least), "to4": (3, 3, least, 2 * least), "at4": (3, 3, 2 * least, width),
        "code": (2 * 2 * width, width), "colour": (5 * 5 * 4, width),
    }  # fmt: skip
    shapes = {
        "flags": (2, width),
        "rarity": (5, width),
        "pool": (width, 64),
        "out": (width, outputs),
        "out_bias": (outputs,),
        "turn": (128, 4),
        "turn_bias": (4,),
        "looks": (128, 64),
        "layout": (context.LAYOUT_FEATURES, 64),
        "game_bias": (64,),
        "game": (64, len(GAMES)),
    }
    for n in range(blocks):
        shapes |= {
            f"send{n}": (width, sent),
            f"line{n}": (width, sent),
            f"tell{n}": (width, sent),
            f"alike{n}": (2 * sent, hidden),
            f"own{n}": (width, hidden),
            f"near{n}": (4 * sent, hidden),
            f"along{n}": (2 * sent, hidden),
            f"bias{n}": (hidden,),
            f"mix{n}": (hidden, width),
        }
        if n < blocks - 1:
            shapes |= {f"qkv{n}": (width, 3 * width), f"heard{n}": (width, width)}
    if careful:
        layers |= sorter()
    network = Network(layers, shapes)
    network.eval()  # no batch statistics, which padding would skew
    return network


def sorter() -> Shapes:
    """Its layers are part of the careful network."""
    width, hidden, paths = 64, 112, 8
    layers = {
        "own": (OWN_FEATURES, hidden), "pairs": (PAIR_FEATURES, hidden), "start": (hidden, width),
        "alike": (width, 1), "holds": (hidden, len(Holds)),
    }  # fmt: skip
    for name in "own", *networks.ROUNDS:
        layers |= {f"{name}_{side}": (hidden, hidden) for side in ("first", "second")}
    for name in *networks.ROUNDS, "last":
        layers |= {f"{name}_{pooled}": (width, hidden) for pooled in ("mean", "most")}
        layers[f"{name}_tell"] = width, width
    for name in networks.ROUNDS:
        layers |= {
            f"{name}_step": (width, paths), f"{name}_path": (paths, hidden),
            f"{name}_self": (width, hidden), f"{name}_mix": (hidden, width),
        }  # fmt: skip
    return layers


def belief() -> Network:
    return Network({"direct": (SIGNS, 1), "hidden": (SIGNS, 24), "weighed": (24, 1)})

"""The reader's four networks. Their inputs are those of vision/crops.py."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from gridsight.vision import context
from gridsight.vision.classes import DIGITS, GAMES
from gridsight.vision.crops import NUMBER_SIZE

Pair = int | tuple[int, int]


def conv(
    inputs: int,
    outputs: int,
    size: Pair = 3,
    stride: Pair = 1,
    dilation: int = 1,
    valid: bool = False,
) -> nn.Module:
    high, wide = (size, size) if isinstance(size, int) else size
    padding = (0, 0) if valid else ((high - 1) // 2 * dilation, (wide - 1) // 2 * dilation)
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def spread_over(x: Tensor, smaller: Tensor) -> Tensor:
    """Their sum. OpenCV 5 would fuse an Add into the convolution before it, and not broadcast."""
    return x - smaller * -1


class Residual(nn.Module):
    def __init__(self, width: int, size: Pair = 3, dilation: int = 1) -> None:
        super().__init__()
        self.layer = conv(width, width, size, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.layer(x))


class Up(nn.Module):
    """Adds coarse features to finer ones."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow, self.blend = nn.Conv2d(coarse, fine, 1), conv(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return torch.as_tensor(
            self.blend(fine + functional.interpolate(self.narrow(coarse), scale_factor=2.0))
        )


class Finder(nn.Module):
    """A U-Net: the maps that vision/locate.py names, and logits for the turn and the game."""

    def __init__(self) -> None:
        super().__init__()
        self.to4 = nn.Sequential(conv(4, 16, 4, 2), conv(16, 24, 3, 2))
        self.to8 = nn.Sequential(conv(24, 40, 3, 2), Residual(40))
        self.to16 = nn.Sequential(conv(40, 64, 3, 2), Residual(64))
        self.to32 = nn.Sequential(conv(64, 80, 3, 2), Residual(80), Residual(80, dilation=2))
        self.pooled, self.spread, self.after = conv(80, 128, 1), nn.Conv2d(128, 80, 1), Residual(80)
        self.up16, self.up8, self.up4 = Up(80, 64), Up(64, 40), Up(40, 24)
        self.head, self.whole_head = nn.Conv2d(24, 10, 1), nn.Conv2d(128, 4 + len(GAMES), 1)
        assert self.head.bias is not None
        self.head.bias.data[[3, 8, 9]] = -4  # pieces, numbers and covers are rare

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        at4 = self.to4(x)
        at8 = self.to8(at4)
        at16 = self.to16(at8)
        at32 = self.to32(at16)
        whole = functional.adaptive_avg_pool2d(self.pooled(at32), 1)
        at16 = self.up16(self.after(spread_over(at32, self.spread(whole))), at16)
        return self.head(self.up4(self.up8(at16, at8), at4)), self.whole_head(whole)


class Phase(nn.Module):
    """The cosine and sine of 2π × the column, and of 2π × the row, at each place."""

    def __init__(self) -> None:
        super().__init__()
        self.to4 = nn.Sequential(conv(4, 16, 4, 2), conv(16, 32, 4, 2), Residual(32))
        self.to8 = nn.Sequential(
            conv(32, 48, 4, 2), Residual(48), Residual(48, dilation=2), Residual(48)
        )
        self.up, self.head = Up(48, 32), nn.Conv2d(32, 4, 1)

    def forward(self, x: Tensor) -> Tensor:
        fine = self.to4(x)
        return torch.as_tensor(self.head(self.up(self.to8(fine), fine)))


class Digits(nn.Module):
    """The middle number of a crop, column by column, and whether it is the score or the moves."""

    def __init__(self) -> None:
        super().__init__()
        self.columns = nn.Sequential(
            conv(4, 16, 4, 2),
            conv(16, 24, 3, (2, 1)),
            conv(24, 32, 3, (2, 1)),
            Residual(32),
            conv(32, 64, (6, 1), valid=True),
        )
        self.place = nn.Parameter(torch.zeros(1, 64, 1, NUMBER_SIZE[0] // 2))
        self.along = nn.Sequential(*(Residual(64, (1, 5), dilation) for dilation in (1, 3, 6)))
        self.head = nn.Conv2d(64, 1 + len(DIGITS), 1)
        self.pooled, self.role_head = conv(64, 64, 1), nn.Conv2d(64, 1, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        x = self.along(spread_over(self.columns(x), self.place))
        return self.head(x), self.role_head(functional.adaptive_avg_pool2d(self.pooled(x), 1))


class Patch(nn.Module):
    """The first half of the cell network: one cell's patch becomes a code."""

    def __init__(self) -> None:
        super().__init__()
        self.shape = nn.Sequential(
            conv(4, 24, 4, 2, valid=True),
            conv(24, 48, 3, 2, valid=True),
            conv(48, 96, 3, valid=True),
            nn.Conv2d(96, context.WIDTH, 2),
        )
        self.colour = nn.Sequential(nn.AvgPool2d(4), nn.Conv2d(4, context.WIDTH, 5))

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(self.shape(x), self.colour(x))

    def weights(self) -> dict[str, Tensor]:
        """As vision/networks.py takes them: channels last, and the norms and the pool folded in."""
        *normed, last = copy.deepcopy(self.shape).eval().children()
        layers = [*(fuse_conv_bn_eval(*list(block.children())[:2]) for block in normed), last]
        arrays = {f"kernel{n}": x.weight.permute(2, 3, 1, 0) for n, x in enumerate(layers)}
        arrays |= {f"offset{n}": x.bias for n, x in enumerate(layers)}
        colour = self.colour[1]
        spread = functional.interpolate(colour.weight, scale_factor=4) / 16
        arrays["colour"] = spread.permute(2, 3, 1, 0).flatten(0, 2)
        arrays[f"offset{len(normed)}"] = last.bias + colour.bias
        return arrays


class Cells(nn.Module):
    """The patch network, and the weights of vision/context.py."""

    def __init__(self) -> None:
        super().__init__()
        width, sent = context.WIDTH, 32
        shapes = {
            "flags": (2, width),
            "rarity": (5, width),
            "pool": (width, 64),
            "out": (width, context.OUTPUTS),
            "out_bias": (context.OUTPUTS,),
            "turn": (128, 4),
            "turn_bias": (4,),
            "looks": (128, 64),
            "layout": (context.LAYOUT_FEATURES, 64),
            "game_bias": (64,),
            "game": (64, len(GAMES)),
        }
        for n in range(context.BLOCKS):
            shapes |= {
                f"send{n}": (width, sent),
                f"line{n}": (width, sent),
                f"tell{n}": (width, sent),
                f"alike{n}": (2 * sent, 128),
                f"own{n}": (width, 128),
                f"near{n}": (4 * sent, 128),
                f"along{n}": (2 * sent, 128),
                f"bias{n}": (128,),
                f"mix{n}": (128, width),
            }
            if n < context.BLOCKS - 1:
                shapes |= {f"qkv{n}": (width, 3 * width), f"heard{n}": (width, width)}
        self.patch = Patch()
        self.context = nn.ParameterDict(
            {
                name: torch.randn(shape) * (0.5 / shape[0] ** 0.5 if len(shape) > 1 else 0)
                for name, shape in shapes.items()
            }
        )
        self.sides = torch.tensor([[-1.0, 1.0], [1.0, 0.0]])  # a cell's flag → (board, piece)

    def weights(self) -> dict[str, Tensor]:
        return {**dict(self.context.items()), "sides": self.sides}

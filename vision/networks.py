"""The reader's networks. Their inputs are those of crops.py, groups.py and belief.py.

`net` has the methods of `layers.Layers`, in NumPy or PyTorch, so the trainer runs this very code.
"""

from typing import Any

from gridsight.vision.context import attention, normal
from gridsight.vision.layers import Array

HALVED, HALF_AS_HIGH = (2, 2), (2, 1)  # strides
POOL = 4  # pixels a side that are averaged for a patch's colours
ROUNDS = "round1", "round2", "round3"  # of the sorter


def residual(net: Any, name: str, x: Array, dilation: int = 1) -> Array:
    return x + net.conv(name, x, dilation=dilation)


def self_attention(net: Any, name: str, x: Array) -> Array:
    """Each place attends to all others: a queue's tiles are like the board's, and a button not."""
    qkv = net.linear(f"{name}_qkv", normal(x.reshape(len(x), -1, x.shape[-1])))
    return x + net.linear(f"{name}_heard", attention(net.attended, qkv)).reshape(x.shape)


def merged(net: Any, name: str, coarse: Array, fine: Array) -> Array:
    """Each coarse place is added to the four fine ones that it covers."""
    count, rows, columns, _ = coarse.shape
    narrow = net.linear(f"{name}_narrow", coarse)[:, :, None, :, None]
    return net.conv(
        name, (fine.reshape(count, rows, 2, columns, 2, -1) + narrow).reshape(fine.shape)
    )


def finder(net: Any, x: Array) -> tuple[Array, Array]:
    """A U-Net: the maps that locate.py names, and logits for the turn and the game."""
    at4 = net.conv("to4", net.conv("to2", x, HALVED), HALVED)
    at8 = residual(net, "at8", net.conv("to8", at4, HALVED))
    at16 = residual(net, "more16", residual(net, "at16", net.conv("to16", at8, HALVED)))
    at32 = residual(net, "at32", net.conv("to32", at16, HALVED))
    at32 = residual(net, "more32", self_attention(net, "first", residual(net, "wide32", at32, 2)))
    at32 = self_attention(net, "second", at32)
    whole = net.conv("pooled", at32).mean((1, 2))
    at32 = residual(net, "after", at32 + net.linear("spread", whole)[:, None, None])
    at16 = residual(net, "wide16", merged(net, "up16", at32, at16), dilation=2)
    at8 = merged(net, "up8", at16, at8)
    return net.linear("maps", merged(net, "up4", at8, at4)), net.linear("whole", whole)


def phase(net: Any, x: Array) -> Array:
    """The cosine and sine of 2π × the column, and of 2π × the row, at each place."""
    at4 = residual(net, "at4", net.conv("to4", net.conv("to2", x, HALVED), HALVED))
    at8 = residual(net, "at8", net.conv("to8", at4, HALVED))
    at8 = residual(net, "after", residual(net, "wide8", at8, dilation=2))
    return net.linear("waves", merged(net, "up4", at8, at4))


def by_columns(net: Any, x: Array, stride: tuple[int, int], known: Array) -> Array:
    """A strip as one row of codes, which consult each other. `known` is added to them first."""
    x = net.conv("to8", net.conv("to4", net.conv("to2", x, HALVED), stride), HALF_AS_HIGH)
    x = net.conv("columns", residual(net, "at8", x), padded=False) + known
    for dilation in 1, 3, 6:
        x = residual(net, f"along{dilation}", x, dilation)
    return self_attention(net, "words", x)


def tray(net: Any, x: Array, marks: Array) -> tuple[Array, Array]:
    """The logits that games/blockblast/strip.py names: for each column, and for the whole."""
    known = net.linear("known", net.relu(net.linear("marks", marks)))[:, None]
    x = residual(net, "after", by_columns(net, x, HALVED, known + net.weights["place"]))
    whole = net.linear("whole", net.most(net.conv("pooled", x)[:, 0], 1))
    return net.linear("each", x)[:, 0], whole


def digits(net: Any, x: Array) -> tuple[Array, Array, Array]:
    """The middle number of a crop, column by column; its logit for each of ROLES; and the aim.

    A column's aim is, for each of ROLES, the logit that it is that number's middle; then how far
    below the crop's middle the number lies, and the log of its height, both in DIGIT_HEIGHTs.
    """
    x = by_columns(net, x, HALF_AS_HIGH, net.weights["place"])
    role = net.linear("role", net.conv("pooled", x).mean((1, 2)))
    return net.linear("digits", x)[:, 0], role, net.linear("aim", x)[:, 0]


def patch(net: Any, x: Array) -> Array:
    """The first half of the cell network: each cell's patch becomes a code."""
    count, side = x.shape[:2]
    shape = net.conv("to4", net.conv("to2", x, HALVED, padded=False), HALVED, padded=False)
    shape = net.conv("at4", shape, padded=False)
    rows = x.reshape(-1, POOL, side * x.shape[3]).sum(1).reshape(count, -1, POOL, x.shape[3])
    sums: Array = sum(rows[:, :, n] for n in range(POOL))
    colours = net.linear("colour", sums.reshape(count, -1) / POOL**2)
    return net.linear("code", shape.reshape(count, -1)) + colours


def sorter(net: Any, own: Array, pairs: Array, present: Array) -> tuple[Array, Array]:
    """Logits: that each two groups of cells are of one kind, and for what each group holds.

    Each pair consults the other pairs of its two groups, and the paths between them by a third.
    """
    there = present[..., None, :, None]

    def spread(name: str, x: Array) -> Array:
        first, second = (net.linear(f"{name}_{side}", x) for side in ("first", "second"))
        return first[..., None, :] + second[..., None, :, :]

    def heard(name: str, x: Array) -> Array:
        told = net.relu(net.linear(f"{name}_tell", x)) * there
        mean = net.linear(f"{name}_mean", told.sum(-2) / (there.sum(-2) + 1))
        return net.relu(mean + net.linear(f"{name}_most", net.most(told, -2)) + own)

    own = net.linear("own", own)
    x = net.linear("start", net.relu(net.linear("pairs", pairs) + spread("own", net.relu(own))))
    for name in ROUNDS:
        y = normal(x)
        steps = net.linear(f"{name}_step", y).mT.swapaxes(-2, -3)
        shares = (net.relu(steps) + 0.1) * there.mT
        paths = (shares / (shares.sum(-1)[..., None] + 1e-3) @ steps).swapaxes(-2, -3).mT
        hidden = net.linear(f"{name}_self", y) + net.linear(f"{name}_path", paths)
        x = x + net.linear(f"{name}_mix", net.relu(hidden + spread(name, heard(name, y))))
    alike = net.linear("alike", x)[..., 0]
    return alike + alike.mT, net.linear("holds", heard("last", normal(x)))


def belief(net: Any, signs: Array) -> Array:
    """The logit that a picture shows the chosen game."""
    hidden = net.relu(net.linear("hidden", signs))
    return (net.linear("direct", signs) + net.linear("weighed", hidden))[:, 0]

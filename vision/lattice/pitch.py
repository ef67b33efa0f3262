"""The distances at which edges repeat."""

import cv2
import numpy as np

from gridsight.vision.lattice.edges import Edges, Reals, View

SMALLEST = 6.0  # pixels of the working copy
STRIP = 12  # pixels
MULTIPLES = np.arange(1, 6)
STEP = 1.004  # from one pitch tried to the next
KEPT = 3  # square pitches: the board's, the tray's, and one of text or ornament


def repetition(edges: Edges) -> Reals:
    """The autocorrelation of the edges along their axis, summed over strips."""
    starts = np.arange(0.0, edges.breadth, STRIP)
    strips = edges.strips(starts, starts + STRIP)
    strips -= cv2.blur(strips, (15, 1))  # leaves lines, and drops areas of texture
    padded = np.zeros((len(strips), cv2.getOptimalDFTSize(2 * edges.length)), np.float32)
    padded[:, : edges.length] = strips
    spectra = cv2.dft(padded, flags=cv2.DFT_ROWS)
    power = cv2.mulSpectrums(spectra, spectra, cv2.DFT_ROWS, conjB=True).sum(0, keepdims=True)
    return np.asarray(cv2.idft(power, flags=cv2.DFT_SCALE)[0, : edges.length], np.float64)


def support(edges: Edges, tried: Reals) -> Reals:
    """How well each pitch explains the edges: they repeat at its multiples, and not halfway."""
    curve = repetition(edges)
    lags = np.arange(len(curve))
    on, between = (
        np.interp(tried[:, None] * (MULTIPLES - back), lags, curve, right=0) for back in (0, 0.5)
    )
    # The root keeps one loud multiple, such as a frame's width, from standing for them all.
    gain = on - between.clip(0)
    return np.asarray((np.sign(gain) * np.sqrt(np.abs(gain))) @ MULTIPLES**-0.5, np.float64)


def peaks(curve: Reals, reach: int, count: int) -> list[int]:
    """The highest places that are above 0 and above all within reach."""
    highest = cv2.dilate(curve[None], np.ones((1, 2 * reach + 1), np.uint8))[0]
    found = np.flatnonzero((curve >= highest) & (curve > 0))
    return [int(i) for i in found[np.argsort(-curve[found], kind="stable")][:count]]


def likely_pitches(view: View) -> list[tuple[float, float]]:
    """Cell widths and heights in the view's pixels, the likeliest first."""
    largest = min(view.pixels.shape[:2]) / 3.5
    if largest <= SMALLEST:
        return []
    tried = np.exp(np.arange(np.log(SMALLEST), np.log(largest), np.log(STEP)))
    across, down = (support(edges, tried) for edges in view.edges)

    def best_near(curve: Reals, at: int) -> int:
        """Cells can be a little oblong, and a straightened photo's are."""
        low = max(0, at - 6)
        best = low + int(curve[low : at + 7].argmax())
        return best if abs(best - at) < 6 else at

    both = np.sqrt(across.clip(0) * down.clip(0)) + 0.1 * (across + down)
    pairs = [(best_near(across, at), best_near(down, at)) for at in peaks(both, 15, KEPT)]
    xs, ys = peaks(across, 15, 2), peaks(down, 15, 2)
    oblong = [(x, y) for x in xs for y in ys if STEP ** abs(x - y) < 1.9 and (x, y) not in pairs]

    def weakness(pair: tuple[int, int]) -> float:
        return -float(max(across[pair[0]], 0) * max(down[pair[1]], 0))

    pairs = sorted(pairs + sorted(oblong, key=weakness)[:1], key=weakness)
    # Lines of text can drown the board along one axis, and leave it clear along the other.
    for at in xs[:1] + ys[:1]:
        if all(max(abs(x - at), abs(y - at)) > 6 for x, y in pairs):
            pairs.append((at, at))
    return [(float(tried[x]), float(tried[y])) for x, y in pairs]

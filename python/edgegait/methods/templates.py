"""The eight features that Higashiyama, Makihara, Nishino and Yagi compare.

Each is taken per gait cycle, reduced by PCA and LDA, and matched by the smallest distance over pairs of cycles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edgegait._core import methods as core
from edgegait._core.recognition import project
from edgegait.methods.base import Distances, Embedding, Floats, Method, People, nearest, stacked
from edgegait.methods.cycles import Seconds, cycle_slices, gait_period, leg_spans
from edgegait.methods.pictures import bars, panels
from edgegait.methods.subspace import discriminants, principal_components
from edgegait.recognition import normalised_silhouettes
from edgegait.types.frames import Pixels
from edgegait.types.walk import Walk

SIZE = (64, 44)
AUTOCORRELATIONS = 251
COMPONENTS = 150
SHRINKAGE = 0.01
FEWEST_DISCRIMINANTS = 60
HIGH_ENTROPY = 0.5  # bits
FLOW_SMOOTHNESS = 0.5
FLOW_ITERATIONS = 5
MOVING = 5.0  # pixels a second


@dataclass(frozen=True, slots=True)
class Cycle:
    figures: Pixels  # (frames, rows, columns)
    times: Seconds
    period: float


def energy(cycle: Cycle) -> Floats:
    return cycle.figures.sum(axis=0, dtype=np.uint32).astype(np.float32) / np.float32(255 * len(cycle.figures))


def frequencies(cycle: Cycle) -> Floats:
    mean = energy(cycle)
    waves = np.exp(-2j * np.pi * np.outer([1, 2], cycle.times - cycle.times[0]) / cycle.period).astype(np.complex64)
    swings = np.tensordot(waves, cycle.figures / np.float32(255) - mean, axes=1) / len(cycle.figures)
    return np.concatenate([mean[None], np.abs(swings)])


def entropy(cycle: Cycle) -> Floats:
    shares = np.clip(energy(cycle), 1e-6, 1 - 1e-6)
    return -shares * np.log2(shares) - (1 - shares) * np.log2(1 - shares)


def masked_energy(cycle: Cycle) -> Floats:
    return energy(cycle) * (entropy(cycle) > HIGH_ENTROPY)


def flow_image(cycle: Cycle) -> Floats:
    return _flow(cycle)[2].mean(axis=0, dtype=np.float32)


def motion_descriptors(cycle: Cycle) -> Floats:
    across, down, moving = _flow(cycle)
    sideways, upright = moving & (np.abs(across) >= np.abs(down)), moving & (np.abs(across) < np.abs(down))
    kinds = [moving, sideways & (across < 0), sideways & (across > 0), upright & (down < 0), upright & (down > 0)]
    return np.mean(kinds, axis=1, dtype=np.float32)


def chrono_image(cycle: Cycle) -> Floats:
    """The legs' span says how far through its quarter cycle a frame is: blue when they pass, red when apart."""
    inside = cycle.figures > 127
    padded = np.pad(inside, ((0, 0), (1, 1), (1, 1)))
    contours = inside & ~(padded[:, :-2, 1:-1] & padded[:, 2:, 1:-1] & padded[:, 1:-1, :-2] & padded[:, 1:-1, 2:])
    spans = leg_spans(cycle.figures)
    phases = (spans - spans.min()) / np.maximum(np.ptp(spans), 1)
    colours = np.maximum(1 - 2 * np.abs(phases - np.array([[0], [0.5], [1]])), 0).astype(np.float32)
    return np.tensordot(colours / len(phases), contours, axes=1).astype(np.float32)


def autocorrelations(cycle: Cycle) -> Floats:
    changes = np.diff(cycle.figures > 127, axis=0)
    rows = np.packbits(np.pad(changes, ((0, 0), (0, 0), (0, 64 - SIZE[1]))), axis=2, bitorder="little")
    return core.autocorrelations(rows.view("<u8")[..., 0]).mean(axis=0, dtype=np.float32)


def _flow(cycle: Cycle) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Between each frame and the next: flow across, flow down, and whether a pixel moves."""
    across, down = core.optical_flow(cycle.figures, FLOW_SMOOTHNESS, FLOW_ITERATIONS).swapaxes(0, 1)
    least = (MOVING * np.diff(cycle.times)).astype(np.float32)[:, None, None]
    return across, down, across * across + down * down >= least * least


class Template(Method):
    supervised = True

    def __init__(self, key: str, feature: Callable[[Cycle], Floats], captions: Sequence[str], length: int = 0) -> None:
        super().__init__(key)
        self._feature = feature
        self._captions = captions
        self._length = length or len(captions) * SIZE[0] * SIZE[1]

    def features(self, walk: Walk) -> Floats:
        figures, period = normalised_silhouettes(walk, SIZE, mirror=True), gait_period(walk)
        cycles = (Cycle(figures[frames], walk.times[frames], period) for frames in cycle_slices(walk.times, period))
        return np.array([self._feature(cycle) for cycle in cycles])

    def fit(self, examples: People) -> Embedding:
        rows, starts = stacked({name: [*map(self._cycles, walks)] for name, walks in examples.items()})
        mean = rows.mean(axis=0)
        rows -= mean
        if len(examples) < 2 or not rows.any():
            return self._cycles
        axes = principal_components(rows, COMPONENTS)[0]
        labels = np.searchsorted(starts, np.arange(len(rows)), side="right")
        basis = discriminants(rows @ axes.T, labels, SHRINKAGE, FEWEST_DISCRIMINANTS) @ axes
        return lambda descriptor: project(self._cycles(descriptor) - mean, basis)

    def distances(self, people: People) -> Distances:
        return nearest(people)

    def picture(self, walk: Walk) -> Pixels:
        template = self.features(walk).mean(axis=0)
        images = [bars(template)] if template.ndim == 1 else template.reshape(-1, *SIZE)
        return panels(dict(zip(self._captions, images, strict=True)))

    def _cycles(self, descriptor: Floats) -> Floats:
        return descriptor.reshape(-1, self._length)


METHODS = {
    "gei": Template("gei-1", energy, ["mean silhouette"]),
    "fdf": Template("fdf-1", frequencies, ["mean", "once a cycle", "twice a cycle"]),
    "geni": Template("geni-1", entropy, ["entropy"]),
    "mgei": Template("mgei-1", masked_energy, ["mean, where entropy is high"]),
    "gfi": Template("gfi-1", flow_image, ["share of time in motion"]),
    "cgi": Template("cgi-1", chrono_image, ["legs passing", "half way", "legs apart"]),
    "chlac": Template("chlac-1", autocorrelations, ["251 autocorrelations"], AUTOCORRELATIONS),
    "gmd": Template("gmd-1", motion_descriptors, ["intensity", "forward", "backward", "up", "down"]),
}

"""The three networks that the core runs: the segmenter, the shape model and the person classifier."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edgegait._core import tracking as core
from edgegait._core.networks import Network

SEGMENTER_WEIGHTS = Path(__file__).with_name("segmenter.npz")
SHAPE_WEIGHTS = Path(__file__).with_name("shapes.npy")
CLASSIFIER_WEIGHTS = Path(__file__).with_name("classifier.npz")


def load_network(path: Path) -> Network:
    with np.load(path) as arrays:
        return Network(arrays["layers"], arrays["parameters"])


@cache
def _models() -> tuple[Network, NDArray[np.float32], Network]:
    return load_network(SEGMENTER_WEIGHTS), np.load(SHAPE_WEIGHTS), load_network(CLASSIFIER_WEIGHTS)


def new_pipeline(width: int, height: int, quarter_turns: int, full_range: bool) -> core.Pipeline:
    return core.Pipeline(width, height, quarter_turns, full_range, *_models())

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class Network:
    def __init__(self, layers: NDArray[np.int32], parameters: NDArray[np.int32], /) -> None: ...
    def run(self, inputs: NDArray[np.int8], /) -> NDArray[np.int8]:
        """Both are (rows, columns, channels), in 32nds."""

def segmenter_inputs(
    now: Sequence[NDArray[np.uint8]], before: Sequence[NDArray[np.uint8]], noise: float, /
) -> NDArray[np.int8]:
    """What the segmenter sees of a frame and its background, each as Y, U and V."""

def classifier_inputs(square: Sequence[NDArray[np.uint8]], /) -> NDArray[np.int8]:
    """What the person classifier sees of a square picture, as Y, U and V of the full range."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edgegait._core.networks import Network

_Pixels: TypeAlias = NDArray[np.uint8]
_Detections: TypeAlias = tuple[NDArray[np.void], _Pixels]  # the fields in detection.hpp, and the crops' bytes
_Ending: TypeAlias = Literal["stopped", "turned", "too close", "joined", "lost", "gone", "stayed", "input ended"]

CUT_AT_TOP: int
CUT_AT_BOTTOM: int
CUT_AT_SIDE: int
HIDDEN: int
DAMAGED: int

PERSON: int
PAIR: int
BURDENED: int
PARTIAL: int
SHAPE_WIDTH: int

class Pipeline:
    def __init__(
        self,
        width: int,
        height: int,
        quarter_turns: int,
        full_range: bool,
        segmenter: Network,
        shapes: NDArray[np.float32],
        classifier: Network,
        /,
    ) -> None: ...
    @property
    def factor(self) -> int: ...
    def wants(self, pixels: _Pixels, time: float, /) -> bool: ...
    def look(self, y: _Pixels, u: _Pixels, v: _Pixels, time: float, damaged: bool, /) -> None: ...
    def finish(self) -> None: ...
    def take_ended(self) -> list[tuple[int, _Ending, float, _Detections]]: ...
    def people(self) -> list[tuple[int, float, tuple[int, int, int, int]]]: ...
    def open_tracklet(self, person: int, /) -> _Detections: ...
    def is_idle(self) -> bool: ...
    def has_panned(self) -> bool: ...
    def detections(self) -> _Detections: ...
    def background(self) -> _Pixels | None: ...
    def blindness(self) -> Literal["too dark", "covered", "frozen"] | None: ...

def shape_features(detections: NDArray[np.void], /) -> NDArray[np.float32]: ...
def read_masks(masks: Iterable[_Pixels], fps: float, precut: bool, /) -> _Detections: ...

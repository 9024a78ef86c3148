"""What light, a lens and a codec do to a picture. Drawn scenes and every model's drawn examples are made with these."""

from collections.abc import Callable
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from edgegait.types.frames import Pixels

Level = TypeVar("Level", np.uint8, np.float32)
Field = NDArray[np.float32]
Place = ArrayLike  # x and y, as shares of the picture

_COARSE = (90, 120)  # rows and columns; enough for light, and for what is out of focus


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def blurred(image: NDArray[Level], sigma: float) -> NDArray[Level]:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), max(sigma, 0.01)), image.dtype)


def warped(image: NDArray[Level], matrix: ArrayLike) -> NDArray[Level]:
    """By a 2x3 affine matrix. What this uncovers repeats the edge."""
    moved = cv2.warpAffine(image, np.array(matrix, float), image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(moved, image.dtype)


def smooth_noise(rng: Generator, shape: tuple[int, int], across: float, down: float | None = None) -> Field:
    """Rows and columns of noise with a spread of about 1, whose features are about this many pixels apart."""
    coarse = rng.standard_normal((int(shape[0] / (down or across)) + 2, int(shape[1] / across) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def compressed(image: Pixels, quality: int) -> Pixels:
    """Through JPEG and back."""
    packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_UNCHANGED), np.uint8)


def relit(frame: Pixels, gain: Callable[[Field, Field], ArrayLike]) -> Pixels:
    """A BGR frame under `gain(x, y)`, whose arguments are shares of the picture."""
    down, across = (np.linspace(0, 1, count, dtype=np.float32) for count in _COARSE)
    coarse = np.broadcast_to(gain(across[None], down[:, None]), _COARSE).astype(np.float32)
    fine = cv2.resize(coarse, frame.shape[1::-1])
    return np.asarray(cv2.multiply(frame, cv2.merge([fine] * 3), dtype=cv2.CV_8U), np.uint8)


def stroke(frame: Pixels, start: Place, end: Place, colour: tuple[int, ...], thickness: float) -> None:
    """`thickness` is a share of the picture's height."""
    first, last = (np.rint(np.asarray(place) * frame.shape[1::-1]).astype(int).tolist() for place in (start, end))
    cv2.line(frame, first, last, colour, max(1, round(thickness * frame.shape[0])), cv2.LINE_AA)


def on_the_lens(frame: Pixels, draw: Callable[[Pixels], None], level: int) -> Pixels:
    """Something so near that it is out of focus. `draw` paints its cover, from 0 to 255."""
    cover = np.zeros(_COARSE, np.uint8)
    draw(cover)
    share = cv2.resize(blurred(cover, 1.2), frame.shape[1::-1]).astype(np.float32) / 255
    return np.asarray(cv2.blendLinear(np.full_like(frame, level), frame, share, 1 - share), np.uint8)

"""What a camera sees, as a JPEG: with silhouettes for `preview` and the page, or plain for a visit's picture."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from msgspec import Struct

from edgegait.door.snapshots import Snapshot
from edgegait.geometry import Calibration
from edgegait.geometry.overlay import Overlay, overlay_of
from edgegait.service.camera import CameraThread
from edgegait.settings.cameras import MAX_CAMERAS, ZoneSettings
from edgegait.tracking import Tracker
from edgegait.types.frames import Frame, Pixels, Yuv420

_OUTLINE_RGB = (0, 255, 0)
_LEAST_MARGIN = 16  # pixels
_JPEG_QUALITY = 75
# From limited range to the full range that JPEG has: 256 levels each of Y, U and V.
_WIDENED = np.r_[(np.arange(256) - 16) * 255 / 219, np.tile((np.arange(256) - 128) * 255 / 224 + 128, 2)]


class Preview(Struct, frozen=True):
    camera: str
    size: tuple[int, int]
    jpeg: bytes
    people: list[tuple[int, int, int, int]]
    zones: ZoneSettings
    overlay: Overlay | None
    advice: list[str]
    usable: list[bool]  # whether each of the latest visits gave a walk
    problem: str | None


def preview(camera: CameraThread, longest_side: int) -> Preview:
    (frame, rotation, _), mask, boxes = camera.with_next_frame(_copy)
    height, width = mask.shape
    scale = min(1, longest_side / max(width, height))
    shown = _upright_rgb(frame, rotation, max(2, round(width * scale / 2) * 2), max(2, round(height * scale / 2) * 2))
    _paint(shown, mask)
    overlay, advice = _overlay(camera.mount.calibration, (width, height)), camera.mount.advice()
    zones, usable = camera.settings.zones, [flaw is None for flaw in list(camera.mount.flaws)]
    return Preview(camera.name, (width, height), _jpeg(shown), boxes, zones, overlay, advice, usable, camera.problem)


@lru_cache(MAX_CAMERAS)
def _overlay(calibration: Calibration | None, size: tuple[int, int]) -> Overlay | None:
    return overlay_of(calibration.resized(size)) if calibration and calibration.lens.suits(size) else None


def photograph(snapshot: Snapshot) -> bytes:
    """An upright JPEG of its person at the camera's resolution, with little of the street and whoever else is in it."""
    frame, rotation, box = snapshot
    rows, columns = (side // 2 * 2 for side in (frame.y if isinstance(frame, Yuv420) else frame).shape[:2])
    rgb = _upright_rgb(frame, rotation, *((rows, columns) if rotation % 180 else (columns, rows)))
    if box:
        x, y, width, height = box
        margin = max(height // 6, _LEAST_MARGIN)
        reach = max(width // 2 + margin, (height + 2 * margin) * 3 // 8)  # so that it is at least 3:4
        middle = x + width // 2
        rgb = rgb[max(0, y - margin) : y + height + margin, max(0, middle - reach) : middle + reach].copy()
    return _jpeg(rgb)


def _copy(frame: Frame, tracker: Tracker) -> tuple[Snapshot, Pixels, list[tuple[int, int, int, int]]]:
    """All that the camera's thread does for a preview."""
    return Snapshot.of(frame, tracker.camera.rotation), tracker.mask, [person.box for person in tracker.people]


def _upright_rgb(frame: Frame, rotation: int, width: int, height: int) -> Pixels:
    from PIL import Image  # picamera2 has loaded it already, and it is far smaller than PyAV or OpenCV

    size = (height, width) if rotation % 180 else (width, height)
    if isinstance(frame, Yuv420):
        planes = (Image.fromarray(plane) for plane in (frame.y, frame.u, frame.v))
        image = Image.merge("YCbCr", [plane.resize(size, Image.Resampling.BILINEAR) for plane in planes])
        if not frame.full_range:
            image = image.point(_WIDENED.round().clip(0, 255).astype(int).tolist())
    else:
        image = Image.fromarray(frame if frame.ndim == 2 else frame[..., ::-1]).resize(size, Image.Resampling.BILINEAR)
    return np.rot90(np.asarray(image.convert("RGB")), -rotation // 90).astype(np.uint8, order="C")


def _paint(shown: Pixels, mask: Pixels) -> None:
    """Tint the silhouettes, and draw their outlines."""
    if not mask.any():
        return
    rows, columns = (np.arange(new) * old // new for new, old in zip(shown.shape, mask.shape, strict=False))
    inside = mask[rows][:, columns] > 0
    core = inside & np.roll(inside, 1, 0) & np.roll(inside, -1, 0) & np.roll(inside, 1, 1) & np.roll(inside, -1, 1)
    shown[core] = shown[core] // 2 + np.array(_OUTLINE_RGB, np.uint8) // 2
    shown[inside & ~core] = _OUTLINE_RGB


def _jpeg(rgb: Pixels) -> bytes:
    from PIL import Image

    Image.fromarray(rgb).save(file := BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()

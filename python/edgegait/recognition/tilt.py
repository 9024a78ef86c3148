"""Undoes a camera's tilt. A high, wide camera foreshortens a body more with every step towards it."""

import math

import numpy as np
from numpy.typing import NDArray

from edgegait.geometry.heading import USUAL_FOCAL
from edgegait.recognition.edges import Floats
from edgegait.recognition.figures import normalised_silhouettes
from edgegait.types.walk import Walk

Doubles = NDArray[np.float64]

# The cameras that are tried on a walk with no calibration, and how unlikely each is beforehand.
_TILTS, _ZOOMS = (
    axis.reshape(-1, 1) for axis in np.meshgrid(np.radians(np.arange(-9, 55, 1.5)), np.linspace(-0.9, 0.9, 9))
)
_UNLIKELINESS = ((_TILTS / np.radians(25)) ** 2 + (_ZOOMS / 0.45) ** 2)[:, 0] / 2

_SEGMENTS = 8  # a walk is averaged into this many, to even out its steps
_BANDS = 4
_WOBBLE = np.array([0.02, 0.03, 0.025])  # how much height, bulk and lean vary between segments on a level camera
_STEEPEST = 0.3  # limits the stretching of a figure that is almost under the camera


def keystones(walk: Walk) -> Floats | None:
    """For each frame, the (aspect, shear, taper) that show it as a level camera would; None if the walk is pre-cut."""
    if walk.frame_size is None:
        return None
    calibration = walk.calibration
    if calibration is not None and calibration.lens.suits(walk.frame_size):
        lens = calibration.resized(walk.frame_size).lens
        tilt, roll = math.radians(calibration.tilt_deg), math.radians(calibration.roll_deg)
        focal, centre = lens.focal_px, np.array(lens.centre)
    else:
        (tilt, focal), roll, centre = tilt_from_walk(walk, walk.frame_size), 0.0, _middle(walk.frame_size)

    boxes = walk.silhouettes.boxes
    left, top = ((boxes[:, :2] - 0.5 - centre) / focal).T
    height = boxes[:, 3] / focal
    depth = np.maximum(np.cos(tilt) - top * np.sin(tilt), _STEEPEST)
    narrowing = np.minimum(height * np.sin(tilt) / depth, 1 - _STEEPEST)
    shear = left * np.sin(tilt) - depth * np.tan(roll)
    return np.stack([depth, shear, -narrowing / walk.silhouettes.shapes[:, 0]], axis=1).astype(np.float32)


def tilt_from_walk(walk: Walk, size: tuple[int, int]) -> tuple[float, float]:
    """The tilt (radians) and focal length (pixels) at which the person's height, bulk and lean change least."""
    boxes = walk.silhouettes.boxes
    figures = normalised_silhouettes(walk, (_BANDS, _BANDS))
    areas = figures.sum(axis=2) * (boxes[:, 3:] / max(size)) ** 2
    points = (np.c_[walk.heads, walk.feet] - np.tile(_middle(size), 2)) / max(size)
    starts = np.unique(np.arange(_SEGMENTS) * len(boxes) // _SEGMENTS)
    segments = np.add.reduceat(np.c_[points, areas], starts) / np.diff(starts, append=len(boxes))[:, None]

    with np.errstate(invalid="ignore", divide="ignore"):  # some cameras would put the feet above the horizon
        cost = _UNLIKELINESS + _misfit(segments)
    possible = np.isfinite(cost)
    if not possible.any():
        return 0.0, USUAL_FOCAL * max(size)
    weights = np.exp(cost[possible].min() - cost[possible])
    tilt, zoom = np.average(np.c_[_TILTS, _ZOOMS][possible], axis=0, weights=weights)
    return float(tilt), float(USUAL_FOCAL * max(size) * np.exp(zoom))


def _misfit(segments: Doubles) -> Doubles:
    """For each camera, minus the log likelihood that one upright person made these segments."""
    head_x, head_y, foot_x, foot_y, *areas = segments.T
    sin, cos, focal = np.sin(_TILTS), np.cos(_TILTS), USUAL_FOCAL * np.exp(_ZOOMS)
    head_depth, foot_depth = focal * cos - head_y * sin, focal * cos - foot_y * sin
    foot_drop = (focal * sin + foot_y * cos) / foot_depth
    height = foot_drop - (focal * sin + head_y * cos) / head_depth
    depths = [head_depth + (foot_depth - head_depth) * (band + 0.5) / _BANDS for band in range(_BANDS)]
    area = sum(band / (depth * depth * depth) for band, depth in zip(areas, depths, strict=True))
    lean = (head_x / head_depth - foot_x / foot_depth) / height
    steady = np.stack([np.log(height / foot_drop), np.log(area / (height * height)), lean])
    # A heavy tail, so that one quantity which a shadow or a turn has spoilt does not outvote the others.
    return (_SEGMENTS / 2 * np.log1p(steady.var(axis=2) / _WOBBLE[:, None] ** 2)).sum(axis=0)


def _middle(size: tuple[int, int]) -> Doubles:
    return (np.array(size) - 1) / 2

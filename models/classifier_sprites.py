"""Cut-outs for the person classifier's examples: drawn people and things, and pictures with transparency."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from posing import Random, posed, random_person

from edgegait._core.geometry import paint_hulls
from edgegait.drawn import Mount, things
from edgegait.drawn.effects import blurred, log_uniform, smooth_noise
from edgegait.drawn.figure import Figure

SIDE = 320  # a sprite is square, and what it shows is in the middle and reaches two opposite edges
POSES = 3  # of each person, since posing is the slow part
FACE = 6  # among a figure's parts
THINGS = (things.balloons, things.animal, things.balloons, things.blob, things.foliage, things.bicycle)
Sprite = NDArray[np.uint8]  # RGB times the cover, then the cover


def cloth(rng: Random) -> tuple[int, int, int]:
    level = rng.choice([rng.uniform(5, 60), rng.uniform(20, 240)])
    red, green, blue = (level * np.exp(rng.normal(0, rng.choice([0.05, 0.2, 0.6]), 3))).clip(0, 255).astype(int)
    return red, green, blue


def with_features(figure: Figure) -> Figure:
    """Eyes, brows and a mouth, as further parts on the front of the face."""
    face, axes = figure.centres[:, FACE, :1], figure.radii[:, FACE, :1]
    # Both ends of each, in the face's radii forward, left and up; then its thickness and its share of the skin's light.
    marks = [([(0.8, 0.25 * side, 0.15), (0.75, 0.55 * side, 0.15)], 0.1, 0.3) for side in (-1, 1)]
    marks += [([(0.8, 0.2 * side, 0.38), (0.7, 0.62 * side, 0.36)], 0.05, 0.35) for side in (-1, 1)]
    marks += [([(0.8, -0.28, -0.52), (0.8, 0.28, -0.52)], 0.07, 0.6), ([(0.95, 0, 0.1), (1.15, 0, -0.2)], 0.13, 0.85)]
    centres = np.stack([face + np.array(ends) @ axes[:, 0] for ends, _, _ in marks], axis=1)
    radii = np.stack([thickness * axes.repeat(2, axis=1) for _, thickness, _ in marks], axis=1)
    return Figure(
        np.concatenate([figure.centres, centres], axis=1),
        np.concatenate([figure.radii, radii], axis=1),
        np.concatenate([figure.colours, [light * figure.colours[FACE] for _, _, light in marks]]),
        np.concatenate([figure.layers, np.full(len(marks), figure.layers[FACE] - 0.02)]),
    )


def painted(rng: Random, outlines: NDArray[np.float64], colours: NDArray[np.float64]) -> Sprite:
    low, high = outlines.min(axis=(0, 1)), outlines.max(axis=(0, 1))
    outlines = (outlines - (low + high) / 2) * (SIDE - 2) / (high - low).max() + SIDE / 2
    canvas = np.zeros((SIDE, SIDE, 4), np.uint8)
    paints = np.c_[colours * np.exp(rng.normal(0, 0.08, (len(colours), 1))), np.full(len(colours), 255)]
    paint_hulls(canvas, np.ascontiguousarray(outlines), paints.clip(0, 255).astype(np.uint8), soft=True)
    bulge = blurred(canvas[..., 3] / np.float32(255), log_uniform(rng, 3, 10))
    light = np.tensordot(rng.normal(0, 5, 2), np.gradient(bulge), 1) + rng.uniform(0, 0.8) * (bulge - 0.8)
    light += log_uniform(rng, 0.02, 0.2) * smooth_noise(rng, (SIDE, SIDE), log_uniform(rng, 2, 10), 10)
    canvas[..., :3] = np.minimum(canvas[..., :3] * np.exp(light)[..., None], canvas[..., 3:])
    return canvas


def sprites_of_one_person(seed: int) -> list[Sprite]:
    rng = np.random.default_rng(seed)
    skin = tuple((rng.uniform(0.3, 1) * np.array([240, 185, 160]) + rng.normal(0, 5, 3)).astype(int))
    hair = tuple((log_uniform(rng, 0.05, 1) * np.array([190, 160, 125])).astype(int))
    clothes = {garment: cloth(rng) for garment in ("top", "trousers", "shoes")}
    figure, mount = posed(rng, replace(random_person(rng, seed), skin=skin, hair=hair, **clothes), POSES, nearest_m=2.5)
    if rng.random() < 0.15:  # from a window upstairs
        mount = Mount(height_m=rng.uniform(4, 8), tilt_deg=50)
    figure = with_features(figure)
    colours = figure.colours.copy()
    for parts, share in ([12, 19], 0.3), ([8, 15], 0.15):  # bare forearms, and bare shins
        if rng.random() < share:
            colours[np.add(parts, bool((colours[7] == clothes["top"]).all()))] = skin  # a coat comes before the limbs
    outlines, depths = figure.outlines(mount)
    orders = np.argsort(-depths, axis=1)
    return [painted(rng, outlines[pose, order], colours[order]) for pose, order in enumerate(orders)]


def sprite_of_drawn_thing(seed: int) -> Sprite:
    """Without these, the classifier would take whatever is drawn for a person."""
    rng = np.random.default_rng(seed)
    hulls = THINGS[seed % len(THINGS)](rng)
    palette = np.array([cloth(rng) for _ in range(rng.integers(1, 4))], np.float64)
    return painted(rng, hulls, palette[rng.integers(len(palette), size=len(hulls))])


def sprite_of_thing(picture: NDArray[np.uint8]) -> Sprite:
    """`picture` is BGRA."""
    left, top, width, height = cv2.boundingRect(picture[..., 3].copy())
    cut = cv2.cvtColor(picture[top : top + height, left : left + width], cv2.COLOR_BGRA2RGBA)
    spare = [((max(width, height) - side) // 2, (max(width, height) - side + 1) // 2) for side in (height, width)]
    square = np.pad(cv2.cvtColor(cut, cv2.COLOR_RGBA2mRGBA), [*spare, (0, 0)])
    return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8)

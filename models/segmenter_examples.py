"""Drawn examples for the segmenter's network: a frame, an imperfect background, and the exact foreground."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray
from posing import Random, cast_shadow, posed, random_person

from edgegait._core import networks
from edgegait._core.geometry import paint_hulls
from edgegait.drawn.effects import blurred, compressed, log_uniform, smooth_noise, warped
from edgegait.drawn.figure import Figure

WIDTH, HEIGHT = 96, 144
POSES = 6  # of each person, since posing is the slow part
Floats = NDArray[np.float32]
Views = NDArray[np.float64]  # (3, parts, corners, 2): hulls of a body, of its shadow and of its mirror image
Example = tuple[NDArray[np.int8], NDArray[np.uint8]]  # the network's inputs, and each pixel's cover from 0 to 255


def field(rng: Random, across: float, down: float | None = None) -> Floats:
    return smooth_noise(rng, (HEIGHT, WIDTH), across, down)


def displaced(image: Floats, shifts: Floats) -> Floats:
    """`shifts` are (2, rows, columns): pixels across and down."""
    grid = (np.indices((HEIGHT, WIDTH), np.float32)[::-1] + shifts).astype(np.float32)
    return np.asarray(cv2.remap(image, *grid, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)


def painted(outlines: NDArray[np.float64], colours: NDArray[np.float64]) -> Floats:
    canvas = np.zeros((HEIGHT, WIDTH, colours.shape[1]), np.uint8)
    paint_hulls(canvas, np.ascontiguousarray(outlines), colours.clip(0, 255).astype(np.uint8), soft=True)
    return canvas.astype(np.float32)


def cover(outlines: NDArray[np.float64]) -> Floats:
    return painted(outlines, np.full((len(outlines), 1), 255.0))[..., 0] / 255


def clutter(rng: Random, scene: Floats, level: float, colour: float) -> None:
    """Shelves, furniture and leaves: boxes of every size, each over the last, as in the dead-leaves model."""
    count, floor = int(log_uniform(rng, 10, 150)), rng.uniform(0.5, 1.5) * HEIGHT
    sizes = np.sort(3 / rng.uniform(0.03, 1, count))[::-1, None] * np.exp(rng.normal(0, 0.6, (count, 2)))
    corners = rng.uniform(-10, (WIDTH, floor), (count, 2)) - sizes / 2
    brightness = (level * np.exp(rng.normal(0, rng.uniform(0.2, 0.9), count))).clip(0, 240)
    shades = np.c_[brightness, 128 + colour * rng.uniform(3, 16) * rng.standard_normal((count, 2))]
    for box, shade in zip(np.c_[corners, sizes + 1].astype(int).tolist(), shades.tolist(), strict=True):
        cv2.rectangle(scene, box, shade, -1)


def ground(rng: Random, level: float, colour: float) -> Floats:
    """Y, U and V of grass, paving, walls, kerbs and railings."""
    scene = np.empty((HEIGHT, WIDTH, 3), np.float32)
    scene[:] = level, *(128 + colour * rng.normal(0, 10, 2))
    for _ in range(rng.choice([0, 0, 1, 2, 4, 8])):
        x, y = int(rng.integers(WIDTH)), int(rng.integers(HEIGHT))
        angle = rng.choice([0, 0, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.04)
        dx, dy = (log_uniform(rng, 20, 300) * np.array([np.cos(angle), np.sin(angle)])).astype(int).tolist()
        shade = np.array([level * np.exp(rng.normal(0, 0.35)), *(128 + colour * rng.normal(0, 12, 2))])
        cv2.line(scene, (x - dx, y - dy), (x + dx, y + dy), shade.tolist(), int(log_uniform(rng, 1, 60)))
    if rng.random() < 0.3:
        clutter(rng, scene, level, colour)
    grain = log_uniform(rng, 1, 3)
    relief = log_uniform(rng, 0.004, 0.11) * field(rng, grain * rng.uniform(1, 2.5), grain)
    relief += log_uniform(rng, 0.004, 0.08) * field(rng, log_uniform(rng, 5, 30), log_uniform(rng, 3, 20))
    scene[..., 0] *= 1 + relief + rng.uniform(0, 0.15) * field(rng, 90)
    scene[..., 1:] += colour * log_uniform(rng, 0.3, 5) * np.dstack([field(rng, 16), field(rng, 16)])
    return scene


def cloth(rng: Random, level: float, colour: float, count: int) -> NDArray[np.float64]:
    """Often as bright as the ground, or as its shade: those are the cases that need the network."""
    ranges = [(0.85 * level, 1.15 * level), (0.5 * level, 0.9 * level), (2, 45), (10, 250)]
    brightness = rng.uniform(*rng.choice(ranges, count, p=[0.22, 0.23, 0.3, 0.25]).T)
    return np.c_[brightness, 128 + colour * rng.choice([3, 8, 25], (count, 1)) * rng.standard_normal((count, 2))]


def things(rng: Random, feet: NDArray[np.float64], stature: float) -> NDArray[np.float64]:
    """Outlines of a parcel, a pram, an animal or a car, which are foreground too."""
    size = stature * log_uniform(rng, 0.12, 0.7) * np.exp(rng.normal(0, 0.35, 2))
    centre = feet + stature * rng.normal(0, 0.25, 2) - (0, size[1] / 2)
    angles = np.linspace(0, 2 * np.pi, 40)
    outlines = []
    for part in range(rng.integers(1, 6)):
        ring = np.c_[np.cos(angles), np.sin(angles)]
        ring = np.sign(ring) * np.abs(ring) ** rng.choice([0.01, 0.5, 1])
        scale = size / 2 * (rng.uniform(0.15, 0.7, 2) if part else 1)
        outlines.append(centre + (size / 2 * rng.uniform(-1, 1, 2) if part else 0) + ring * scale)
    return np.array(outlines)


def shade_of(rng: Random, body: Floats, cast: Floats, feet: NDArray[np.float64], stature: float) -> Floats:
    """The share of light that is left."""
    light = np.ones((HEIGHT, WIDTH), np.float32)
    if rng.random() < 0.55:
        softness = log_uniform(rng, 0.25, 4)
        light *= 1 - rng.uniform(0.1, 0.88 if softness < 1.2 else 0.55) * blurred(cast, softness)
    if rng.random() < 0.6:  # the sky's light is blocked around the feet
        near_ground = np.clip((np.arange(HEIGHT, dtype=np.float32)[:, None] - feet[1]) / (0.14 * stature) + 1, 0, 1)
        pool = blurred(warped(body * near_ground, [[1, 0, rng.normal(0, 2)], [0, 1, rng.uniform(0, 3)]]), 1.5)
        spread = np.asarray(cv2.blur(pool, (int(stature * log_uniform(rng, 0.05, 0.5)), 2)), np.float32)
        light *= 1 - rng.uniform(0.1, 0.55) * spread / (spread.max() + 1e-3)
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 3])):  # on a wall
        across, down = rng.uniform(0.8, 1.4), rng.uniform(0.65, 1.1)
        offset = feet * (1 - across, 1 - down) + stature * rng.normal(0, (0.17, 0.05))
        outline = warped(body, [[across, 0, offset[0]], [0, down, offset[1]]])
        light *= 1 - rng.uniform(0.08, 0.5) * blurred(outline, stature * log_uniform(rng, 0.012, 0.08))
    return light


def filmed(rng: Random, now: Floats, before: Floats, body: Floats) -> tuple[Floats, Floats, float]:
    """Both pictures through one lens, sensor and codec; the background is stale, and smoother for being a mean."""
    if rng.random() < 0.6:
        x, y = rng.normal(0, rng.choice([0.2, 0.4, 0.8]), 2)
        before = blurred(warped(before, [[1, 0, x], [0, 1, y]]), rng.uniform(0, 0.9))
    if rng.random() < 0.12:  # leaves stir
        sway = rng.uniform(0.3, 1.5) * np.array([field(rng, 9), field(rng, 9)]) * (field(rng, 50) + 0.5).clip(0, 1)
        before = displaced(before, sway)
    before[..., 0] *= 1 + rng.normal(0, 0.02) + log_uniform(rng, 0.002, 0.05) * field(rng, log_uniform(rng, 25, 90))
    if rng.random() < 0.25:  # the light has changed in places, and the background has followed it only so far
        patches = np.tanh(rng.uniform(0.5, 3) * field(rng, log_uniform(rng, 25, 100)) + rng.normal())
        before[..., 0] *= np.exp(log_uniform(rng, 0.04, 0.3) * (patches + rng.choice([-1, 1])) / 2)
    if rng.random() < 0.15:
        left, top = rng.integers(-40, (WIDTH, HEIGHT)).clip(0)
        before[top : top + rng.integers(20, 200), left : left + rng.integers(15, 100), 0] *= 1 + rng.normal(0, 0.05)
    if rng.random() < 0.15:  # the sun has come or gone, and with it the edge of a building's shadow
        down, across = np.indices((HEIGHT, WIDTH), np.float32) - rng.uniform(0, (HEIGHT, WIDTH))[:, None, None]
        angle, softness = rng.uniform(0, 2 * np.pi), log_uniform(rng, 0.5, 6)
        beyond = across * np.cos(angle) + down * np.sin(angle)
        sunlit = (beyond / softness).clip(0, 1) * np.exp(-beyond.clip(0) / log_uniform(rng, 10, 500))
        before[..., 0] *= np.exp(rng.uniform(-0.45, 0.45) * sunlit)
    if rng.random() < 0.2:  # it has learnt a little of someone who passed
        trail = blurred(warped(body, [[1, 0, rng.normal(0, 25)], [0, 1, 0]]), log_uniform(rng, 1.5, 8))
        before[..., 0] *= 1 + rng.uniform(-0.18, 0.05) * trail
    softness, halo, noise = rng.uniform(0.2, 0.9), rng.choice([0, 0, 0.5, 1.0]), log_uniform(rng, 0.4, 6)
    quality = int(rng.integers(45, 125))
    pictures = []
    for picture, sigma in (now, noise), (before, noise / 3):
        picture = blurred(picture, softness)
        picture[..., 0] += halo * (picture[..., 0] - blurred(picture[..., 0], 1.3))
        picture[..., 0] += sigma * rng.standard_normal((HEIGHT, WIDTH), np.float32) + 16
        if quality < 100 and sigma == noise:
            picture[..., 0] = compressed(picture[..., 0].clip(0, 255).astype(np.uint8), quality)
        pictures.append(picture)
    return pictures[0], pictures[1], noise


def planes(rng: Random, picture: Floats, white: int, colour_noise: float, bleed: float) -> list[NDArray[np.uint8]]:
    chroma = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)[..., 1:]
    chroma = blurred(chroma + colour_noise * rng.standard_normal(chroma.shape, np.float32), bleed)
    levels = [picture[..., 0].clip(0, white), chroma[..., 0], chroma[..., 1]]
    return [np.rint(plane).clip(0, 255).astype(np.uint8) for plane in levels]


def patterned(rng: Random, layers: Floats, level: float, colour: float) -> None:
    """Gives clothes their folds, prints and checks. `layers` are Y, U and V times the cover, and the cover."""
    body = layers[..., 3] / 255
    folds = log_uniform(rng, 0.02, 0.2) * field(rng, log_uniform(rng, 2, 7), log_uniform(rng, 3, 14))
    layers[..., 0] *= np.exp(folds + log_uniform(rng, 0.02, 0.25) * field(rng, log_uniform(rng, 8, 25), 30))
    if rng.random() < 0.35:
        patch = np.clip(
            4 * (field(rng, log_uniform(rng, 2.5, 40), log_uniform(rng, 2.5, 40)) - rng.uniform(0.3, 1.2)), 0, 1
        )
        other = cloth(rng, level, colour, 1)[0].astype(np.float32)
        layers[..., :3] += patch[..., None] * (other * body[..., None] - layers[..., :3])


def reflected(rng: Random, floor: Floats, image: Floats, feet_row: float, stature: float) -> Floats:
    """A wet or polished floor mirrors the feet, and less and less of what is above them."""
    below = np.maximum(np.arange(HEIGHT, dtype=np.float32)[:, None, None] - np.float32(feet_row), 0)
    strength = rng.uniform(0.15, 0.8) * np.exp(-below / float(stature * log_uniform(rng, 0.12, 1.2)))
    across = stature * log_uniform(rng, 0.004, 0.025)
    image = cv2.GaussianBlur(image, (0, 0), sigmaX=across, sigmaY=across * rng.uniform(1, 3))
    return floor + strength * (image[..., :3] - floor * image[..., 3:] / 255)


def placed(rng: Random, views: Views, is_shiny: bool) -> tuple[Views, NDArray[np.float64], float]:
    """The views in the picture, where the feet are, and the stature."""
    low, high = views[0].min(axis=(0, 1)), views[0].max(axis=(0, 1))
    stature = rng.uniform(28, 135) if rng.random() < 0.55 else rng.uniform(70, 120)
    centre = np.array([WIDTH / 2 + rng.normal(0, 13), HEIGHT / 2 + rng.normal(0, 12)])
    if is_shiny:
        stature *= 0.88
        centre[1] -= 0.12 * stature
    elif rng.random() < 0.14:  # so near that the feet are out of the picture
        stature = rng.uniform(140, 280)
        centre[1] = stature / 2 + rng.uniform(-10, 50)
    return (views - (low + high) / 2) * stature / (high - low)[1] + centre, np.add(centre, (0, stature / 2)), stature


def in_company(
    rng: Random, views: Views, garments: NDArray[np.intp], feet: NDArray[np.float64], stature: float
) -> tuple[Views, NDArray[np.intp]]:
    """With someone or something else, or that thing alone."""
    kept = len(garments)
    if rng.random() < 0.55:
        others = (views - feet) * (-1, 1) * rng.uniform(0.6, 1.1) + feet + stature * rng.normal(0, (0.3, 0.15))
    else:
        shapes = things(rng, feet, stature)
        others = np.stack([shapes, shapes - 10 * HEIGHT, shapes - 10 * HEIGHT])  # with no shadow or reflection
        kept *= rng.random() < 0.6
    garments = np.concatenate([20 + garments[: others.shape[1]], garments[:kept]])
    return np.concatenate([others, views[:, :kept]], axis=1), garments


def example(rng: Random, views: Views, garments: NDArray[np.intp]) -> Example:
    is_shiny = rng.random() < 0.25
    views, feet, stature = placed(rng, views, is_shiny)
    if rng.random() < 0.17:
        views, garments = in_company(rng, views, garments, feet, stature)
    views = (
        views if rng.random() > 0.06 else views - 10 * HEIGHT * np.array([1, 0, 1])[:, None, None, None]
    )  # shade alone
    outlines, cast, mirrored = views

    level = rng.choice([rng.uniform(15, 235), rng.uniform(70, 170), rng.uniform(200, 240)], p=[0.5, 0.42, 0.08])
    colour = float(rng.random() < 0.55)
    clothes = cloth(rng, level, colour, 28)[garments]
    clothes[:, 0] *= 1 + rng.normal(0, rng.uniform(0, 0.08), len(clothes))
    paints = np.c_[clothes, np.full(len(clothes), 255.0)]
    rumple = stature * rng.uniform(0, 0.009)  # real outlines are not smooth
    layers = displaced(painted(outlines, paints), rumple * np.array([field(rng, 7), field(rng, 7)]))
    layers = np.asarray(cv2.blur(layers, (int(rng.choice([1, 1, 1, 2, 3])) | 1, 1)), np.float32)
    patterned(rng, layers, level, colour)
    if rng.random() < 0.1:  # behind a rail, a post or a table
        left, top = rng.integers(-30, (WIDTH, HEIGHT)).clip(0)
        layers[top : top + int(log_uniform(rng, 6, 90)), left : left + int(log_uniform(rng, 6, 120))] = 0
    body = layers[..., 3] / 255

    before = ground(rng, level, colour)
    light = shade_of(rng, body, cover(cast), feet, stature)
    grey = np.array([0, 128, 128], np.float32)
    now = (before - grey) * light[..., None] + grey
    # Shade is lit by the sky, or by a lamp or wall of another colour.
    now[..., 1:] += (colour * rng.normal((5, -1), (5, 3))).astype(np.float32) * (1 - light)[..., None]
    if is_shiny:
        now = reflected(rng, now, painted(mirrored, paints), feet[1], stature)
    now = (now * (1 - body[..., None]) + layers[..., :3]).astype(np.float32)
    for x, y in rng.integers(0, (WIDTH, HEIGHT), (rng.integers(6) * (rng.random() < 0.08), 2)).tolist():  # rain
        streak = (x + int(rng.integers(-5, 5)), y + int(rng.integers(2, 30)))
        cv2.line(now, (x, y), streak, (level + rng.uniform(20, 100), 128, 128), int(rng.integers(1, 3)))
    before[..., 1:] += (colour * rng.normal(0, 1, 2)).astype(np.float32)  # the white balance drifts
    now, before, noise = filmed(rng, now, before, body)
    white, mottle, bleed = int(rng.choice([235, 255])), colour * noise * rng.uniform(0.3, 1), rng.choice([0, 0.5, 0.9])
    seen, known = planes(rng, now, white, mottle, bleed), planes(rng, before, white, mottle / 3, bleed)
    misfit = (seen[0].astype(np.float32) - known[0]).reshape(HEIGHT // 4, 4, WIDTH // 16, 16).std(axis=(1, 3))
    inputs = networks.segmenter_inputs(seen, known, float(np.percentile(misfit, 25) * np.exp(rng.normal(0.1, 0.25))))
    return inputs, np.rint(255 * body).astype(np.uint8)


def examples_of_one_person(seed: int) -> list[Example]:
    rng = np.random.default_rng(seed)
    person = random_person(rng, seed)
    # Each garment is told by its colour's largest channel, which shading leaves in order.
    labels = {
        "top": (200, 0, 0),
        "trousers": (0, 200, 0),
        "shoes": (0, 0, 200),
        "skin": (200, 200, 0),
        "hair": (0, 200, 200),
    }
    figure, mount = posed(rng, replace(person, **labels), POSES, nearest_m=3.5)
    garments = (figure.colours > 50) @ (1, 2, 4)
    outlines, depths = figure.outlines(mount)
    mirror = np.array([1, 1, -1])
    mirrored = Figure(figure.centres * mirror, figure.radii * mirror, figure.colours, figure.layers).outlines(mount)[0]
    examples = []
    for pose in range(POSES):
        cast = cast_shadow(rng, figure).outlines(mount)[0][pose]
        order = np.argsort(-depths[pose])
        examples.append(example(rng, np.stack([outlines[pose], cast, mirrored[pose]])[:, order], garments[order]))
    return examples

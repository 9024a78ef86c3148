"""Squares such as the tracker cuts around a detection: a person, a thing or neither, on a piece of a photograph.

They have no labels, since BlazePose gives those.
"""

import math
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from blazepose import SIDE
from classifier_sprites import sprite_of_drawn_thing, sprite_of_thing, sprites_of_one_person
from network import INPUT_ONE
from torch import Tensor
from torch.nn import functional

PHOTO_SIDE = 512
INPUTS = 24
# As in the core's classifier.cpp.
ROOM = 1.35  # the square's side, in the box's longer sides
DIM, MOST_GAIN = 0.55, 4
TO_YUV = [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]]


def network_inputs(squares: Tensor) -> Tensor:
    """At half the size, with a place for each 4x4 pixels: sixteen of brightness, four of U and four of V."""
    yuv = functional.conv2d(functional.avg_pool2d(squares, 2), squares.new_tensor(TO_YUV)[..., None, None])
    luma = functional.pixel_unshuffle(127 * yuv[:, :1] - 64, 4)
    chroma = functional.pixel_unshuffle(functional.avg_pool2d(224 * yuv[:, 1:], 2), 2)
    return torch.cat([luma, chroma], 1).round().clamp(-64, 63) / INPUT_ONE


def brightened(squares: Tensor) -> Tensor:
    brightest = (squares * squares.new_tensor(TO_YUV[0])[:, None, None]).sum(1, keepdim=True).amax((2, 3), keepdim=True)
    return (squares * DIM / brightest.clamp(DIM / MOST_GAIN, DIM)).clamp(0, 1)


def cells_in(boxes: Tensor, cells: int, slack: float) -> Tensor:
    """Whether each cell's middle is in the box. `boxes` are half a width and half a height, as shares of the side."""
    off_centre = ((torch.arange(cells) + 0.5) / cells - 0.5).abs()
    across, down = (off_centre < boxes[:, :, None] + slack).unbind(1)
    return down[:, :, None] & across[:, None, :]


class Examples:
    def __init__(self, pictures: Path, people: int) -> None:
        """The JPEG files under `pictures` are the photographs, and its PNG files with transparency are the things."""
        photos = [cv2.imread(str(path), cv2.IMREAD_COLOR_RGB) for path in sorted(pictures.rglob("*.jpg"))]
        photos = [cv2.resize(photo, (PHOTO_SIDE,) * 2, interpolation=cv2.INTER_AREA) for photo in photos]
        things = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(pictures.rglob("*.png"))]
        things = [sprite_of_thing(thing) for thing in things if thing.shape[2:] == (4,) and thing.dtype == np.uint8]
        things += map(sprite_of_drawn_thing, range(people * 2 // 3))
        with ProcessPoolExecutor() as pool:
            drawn = [
                sprite for sprites in pool.map(sprites_of_one_person, range(people), chunksize=16) for sprite in sprites
            ]
        self.photos, self.sprites = (
            torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) for images in (photos, things + drawn)
        )
        self.things = len(things)

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """RGB from 0 to 1, and the boxes."""
        self._count = count
        squares, other = self._photo(), self._photo()
        edge = self._grid(self._log_uniform(0.5, 1), self._uniform(0, 7), 0.8)[:, None, ..., 0]
        squares = torch.where(self._chance(0.5) & (edge > 0), other, squares)
        for share in 0.3, 0.4:
            squares, _ = self._with_sprite(squares, share, 0.4, self._log_uniform(0.2, 1.5), 0.8)
        is_close = self._chance(0.35)  # so that the picture ends at the chest or the thighs
        scale = torch.where(is_close, self._log_uniform(1, 2.5), self._log_uniform(0.75, 1.2)) / ROOM
        squares, boxes = self._with_sprite(squares, 0.92, 0.62, scale, 0.07)
        squares, _ = self._with_sprite(squares, 0.15, 0.4, self._log_uniform(0.2, 0.9), 0.6)
        below = torch.where(is_close, 0.52 - self._uniform(0, 0.6) ** 2, self._uniform(0, 0.4) * self._chance(0.2))
        return brightened(self._cut_by_the_picture(self._filmed(squares, is_close), below)), boxes

    def _uniform(self, low: float, high: float, channels: int = 1) -> Tensor:
        return torch.empty(self._count, channels, 1, 1).uniform_(low, high)

    def _log_uniform(self, low: float, high: float, channels: int = 1) -> Tensor:
        return self._uniform(math.log(low), math.log(high), channels).exp()

    def _chance(self, share: float) -> Tensor:
        return self._uniform(0, 1) < share

    def _grid(self, scale: Tensor, angle: Tensor, spread: float, drop: Tensor | float = 0) -> Tensor:
        """Where each pixel is read from, to show a picture at `scale` times the square, perhaps mirrored."""
        line = (torch.arange(SIDE) + 0.5) * 2 / SIDE - 1
        x = (line - self._uniform(-spread, spread)) * self._uniform(-1, 1).sign() * self._log_uniform(0.8, 1.15)
        y = line[:, None] - self._uniform(-spread, spread) - drop
        cos, sin = angle.cos() / scale, angle.sin() / scale
        return torch.stack([cos * x - sin * y, sin * x + cos * y], -1)[:, 0]

    def _photo(self) -> Tensor:
        photos = self.photos[torch.randint(len(self.photos), (self._count,))] / 255
        angle = self._uniform(0, 7) * self._chance(0.3)
        grid = self._grid(self._log_uniform(1.1, 5), angle, 0) + self._uniform(-0.8, 0.8, 2).permute(0, 2, 3, 1)
        pieces = functional.grid_sample(photos, grid, padding_mode="reflection", align_corners=False)
        pieces = torch.where(self._chance(0.3), pieces.roll(1, 1), pieces)
        return pieces.mean(1, keepdim=True).lerp(pieces, self._uniform(0.1, 1)) ** self._log_uniform(0.5, 1.3)

    def _with_sprite(
        self, squares: Tensor, share: float, people: float, scale: Tensor, spread: float
    ) -> tuple[Tensor, Tensor]:
        is_person = self._chance(people)
        chosen = torch.where(is_person, self._uniform(self.things, len(self.sprites)), self._uniform(0, self.things))
        sprites = self.sprites[chosen.long().flatten().clamp(max=len(self.sprites) - 1)] / 255
        angle = self._uniform(-1, 1) ** 3 * torch.where(is_person, 0.45, 2)
        grid = self._grid(scale, angle, spread, (scale - 1 / ROOM).relu())  # someone large keeps their head in view
        rumple = functional.interpolate(torch.randn(self._count, 2, 24, 24), SIDE, mode="bilinear")
        grid = grid + (rumple * self._uniform(0, 0.015)).permute(0, 2, 3, 1)
        colours, cover = (functional.grid_sample(sprites, grid, align_corners=False) * self._chance(share)).split(3, 1)
        pattern = squares.roll(1, 0)
        pattern = pattern - pattern.mean((2, 3), keepdim=True)
        colours = colours * (1 + pattern * self._uniform(0, 1.5)) + cover * pattern * self._uniform(0, 0.25)
        sizes = torch.stack([(cover.amax(axis) > 0.5).float().mean((1, 2)) for axis in (2, 3)], 1)
        sizes = torch.where(sizes > 0, sizes, self._uniform(0.2, 1, 2).flatten(1)).clamp(0.15, 1 / ROOM)
        return (squares * (1 - cover) + colours).clamp(0, 1), sizes / 2

    def _filmed(self, squares: Tensor, is_close: Tensor) -> Tensor:
        squares = squares * self._log_uniform(0.87, 1.15, 3) * self._log_uniform(0.5, 1.4) + self._uniform(-0.04, 0.1)
        squares = squares.mean(1, keepdim=True).lerp(squares, self._uniform(0.4, 1.2) * self._chance(0.85))
        sides = (
            torch.where(is_close, self._log_uniform(140, SIDE), self._log_uniform(44, SIDE)).int().flatten().tolist()
        )
        parts = []
        for square, side, noise in zip(squares.split(1), sides, self._log_uniform(0.002, 0.03), strict=True):
            small = functional.interpolate(square, side, mode="bilinear", antialias=True)
            parts.append(functional.interpolate(small + noise * torch.randn(side, side), SIDE, mode="bilinear"))
        return torch.cat(parts).clamp(0, 1)

    def _cut_by_the_picture(self, squares: Tensor, below: Tensor) -> Tensor:
        line = torch.linspace(0, 1, SIDE)
        for places, share, deepest in (line, 0.25, 0.45), (1 - line, 0.25, 0.45), (line[:, None], 0.2, 0.3):
            squares = squares * (places >= self._uniform(0, deepest) * self._chance(share))
        return squares * (1 - line[:, None] >= below)

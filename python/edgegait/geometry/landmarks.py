"""Has the camera been moved?

Only the directions of a small picture's edges are kept and compared. They stay as they are through dusk, sun and
infrared, which change how bright things are and even which is the brighter, and they make no photograph.
"""

import numpy as np
from numpy.typing import NDArray

from edgegait.types.frames import Pixels

_COLUMNS, _ROWS = 160, 120
_TILE = (60, 53)  # rows and columns: six of these vote, so that a roll shows and a parked van does not decide
_SEARCH = 20  # cells each way
_STILL = 0.75  # cells; a third of a degree on a usual lens
_DIRECTIONS = 255
_FAINTEST_EDGE = 0.4  # grey levels a cell
_CLEAR_SHARE = 0.3  # of the edges that there were; with fewer, fog or dark may be bending the rest
_SOME_SIMILARITY = 0.08  # a correlation
_SIGNIFICANT = 6.0  # standard deviations of a chance match
_ENOUGH_EDGES = 0.03  # a share of the cells

Field = NDArray[np.complex128]


def fingerprint(grey: Pixels) -> bytes:
    """One byte a cell: 0 where there is no edge, or else its direction."""
    small = _shrunk(_shrunk(np.asarray(grey, np.float32), _ROWS).T, _COLUMNS).T
    noise = 1.5 * np.median(np.abs(np.diff(np.diff(small, 2, axis=0), 2, axis=1))) / 6
    fine = coarse = _blurred(small)
    for _ in range(6):
        coarse = _blurred(coarse)
    down, across = np.gradient(fine - coarse)  # the glow of a lamp or of fog is smooth, and is no landmark
    strength = np.hypot(across, down)
    is_edge = strength > max(0.8 * noise, _FAINTEST_EDGE, 0.004 * small.mean(), float(np.median(strength)))
    directions = np.rint(np.arctan2(down, across) / np.pi * _DIRECTIONS) % _DIRECTIONS
    return np.where(is_edge, directions + 1, 0).astype(np.uint8).tobytes()


def has_moved(before: bytes, now: bytes) -> bool | None:
    """From two fingerprints of the empty scene. None if they can't tell, as in fog or the dark."""
    if len(before) != _ROWS * _COLUMNS or len(now) != len(before):
        return None
    old, new = _field(before), _field(now)
    rows, columns = _TILE
    corners = [(top, left) for top in (0, rows) for left in (0, columns, 2 * columns)]
    around = np.pad(new, _SEARCH)
    votes = [
        _tile_moved(
            old[top : top + rows, left : left + columns],
            around[top : top + rows + 2 * _SEARCH, left : left + columns + 2 * _SEARCH],
        )
        for top, left in corners
    ]
    still, moved = votes.count(False), votes.count(True)
    edges_before, edges_now = np.abs(old).mean(), np.abs(new).mean()
    is_clear = min(edges_before, edges_now) > max(_ENOUGH_EDGES, _CLEAR_SHARE * edges_before)
    if moved > max(still, 1):
        return True if is_clear else None
    centred = [field - (field != 0) * field.sum() / max(int(np.count_nonzero(field)), 1) for field in (old, new)]
    if np.vdot(*centred).real > _SOME_SIMILARITY * np.linalg.norm(old) * np.linalg.norm(new):
        return False if still else None
    # Two scenes that are both full of edges, and not even vaguely alike, are different scenes.
    return True if is_clear and still < 2 else None


def can_compare(mark: bytes) -> bool:
    """Whether a fingerprint has enough edges to serve as the reference."""
    return len(mark) - mark.count(0) >= _ENOUGH_EDGES * _ROWS * _COLUMNS


def _tile_moved(tile: Field, surroundings: Field) -> bool | None:
    if np.abs(tile).mean() < _ENOUGH_EDGES:
        return None
    spectrum = np.fft.fft2(surroundings) * np.fft.fft2(tile, surroundings.shape).conj()
    spectrum /= np.sqrt(np.abs(spectrum)) + 1e-9  # sharpens the peak, and weakens paving that repeats
    matches = np.fft.ifft2(spectrum).real[: 2 * _SEARCH + 1, : 2 * _SEARCH + 1]
    matches -= np.median(matches)
    chance = 1.5 * np.median(np.abs(matches)) + 1e-9
    if matches.max() < _SIGNIFICANT * chance:
        return None
    # A shadow that has crept may match better than the scene itself, so a peak in the old place has the first say.
    near = matches[_SEARCH - 2 : _SEARCH + 3, _SEARCH - 2 : _SEARCH + 3]
    row, column = (_SEARCH - 2 + index for index in divmod(int(near.argmax()), len(near)))
    if matches[row, column] < max(0.4 * matches.max(), 0.7 * _SIGNIFICANT * chance):
        return True
    down = row - _SEARCH + _peak_offset(matches[row - 1 : row + 2, column])
    across = column - _SEARCH + _peak_offset(matches[row, column - 1 : column + 2])
    return bool(np.hypot(down, across) > _STILL)


def _peak_offset(three: NDArray[np.float64]) -> float:
    before, at, after = three
    return float(np.clip((after - before) / max(2 * (2 * at - before - after), 1e-9), -1, 1))


def _field(mark: bytes) -> Field:
    """Angles are doubled, so an edge matches itself when dark and light have changed places."""
    cells = np.frombuffer(mark, np.uint8).reshape(_ROWS, _COLUMNS)
    return np.where(cells > 0, np.exp(2j * np.pi * (cells - 1.0) / _DIRECTIONS), 0)


def _shrunk(picture: NDArray[np.float32], rows: int) -> NDArray[np.float32]:
    """Exact area means down the rows, so that every resolution gives the same cells."""
    borders = np.linspace(0, len(picture), rows + 1)
    whole = np.minimum(borders.astype(np.intp), len(picture) - 1)
    sums = np.cumsum(picture, axis=0)[whole] - picture[whole] * (whole + 1 - borders)[:, None]
    return (np.diff(sums, axis=0) * rows / len(picture)).astype(np.float32)


def _blurred(picture: NDArray[np.float32]) -> NDArray[np.float32]:
    padded = np.pad(picture, 1, mode="edge")
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16

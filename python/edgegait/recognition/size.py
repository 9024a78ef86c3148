"""Height, stride and cadence as likelihood ratios, with no calibration (after BenAbdelkader, Cutler and Davis, 2002).

Each ratio compares a mixture of normal distributions, for how one person differs from walk to walk, with a wider one
for how people differ. A share of each mixture says nothing, so no figure can count for very much against anyone.
Spreads are of logarithms, and so are shares. They are round figures for adults, and were not fitted on any data set.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from edgegait.geometry.scenery import same_scenery
from edgegait.recognition.features import Records
from edgegait.recognition.ground import Doubles, Ground

Flags = NDArray[np.bool_]

_HEIGHT_ON_ONE_DAY, _SHOES_AND_HATS, _HEIGHT_OF_ADULTS = 0.012, 0.03, 0.055
_HEIGHT_SHARES = 0.8, 0.15, 0.05  # as before; in other shoes or a hat; anything, as after a year's growth
_PRIOR_PEOPLE = 2  # for how many residents the spread of adults counts

# Within one person, and between people. Hurrying raises cadence and stride alike, and leaves their ratio as it was.
_CADENCE, _PACE, _WALK_RATIO = (0.032, 0.075), (0.028, 0.06), (0.05, 0.11)
_HURRY, _HURRIED = 0.12, 0.3  # the spread that a hurry or a dawdle adds, and the share of anyone's visits that have one
_MISCOUNTED = 0.25  # the share of walks whose steps say nothing
_HEAD_ON_ERROR = 0.035  # steps are harder to count from in front or behind
_HEAD_ON = 0.3  # of the attribute "side"
_MOST_FOR = 0.6  # log10; lookalikes tend to be of a size, and the outline has shown some of the stride already
_SIDE_ON, _SAME_LINE = 25, 20  # degrees


def mounts_known(visitor: np.void, enrolled: Records) -> Flags:
    """Whether both walks came from a live door, which keeps track of its mount."""
    return np.asarray(np.isfinite(enrolled["mounted_since"][:, 0] + visitor["mounted_since"][0]))


def share_a_mount(visitor: np.void, enrolled: Records) -> Flags:
    """A live door says so itself. Recordings do if they show the same scenery at the same size."""
    by_door = (enrolled["mounted_since"] == visitor["mounted_since"]).all(axis=1)
    by_scenery = (enrolled["frame_size"] == visitor["frame_size"]).all(axis=1)
    return np.where(
        mounts_known(visitor, enrolled), by_door, by_scenery & same_scenery(visitor["scenery"], enrolled["scenery"])
    )


class Sizes:
    """Those of the enrolled walks. `people` numbers the person of each, from 0."""

    def __init__(self, enrolled: Records, people: NDArray[np.intp]) -> None:
        self._enrolled, self._people = enrolled, people
        self._starts = np.flatnonzero(np.diff(people, prepend=-1))
        self._heights: _Heights | None = None  # on the last visitor's mount

    def log_ratios(self, visitor: np.void) -> Doubles:
        """(people,): log10 of how much likelier the visitor's size and pace are for that person than for a stranger."""
        enrolled = self._enrolled
        shapes = [sizes[..., 0] / sizes[..., 1] for sizes in (enrolled["frame_size"], visitor["frame_size"])]
        shared = share_a_mount(visitor, enrolled) & (np.abs(shapes[0] - shapes[1]) < 0.01)
        heights = np.full(len(enrolled), np.nan)
        if shared.any():
            known = self._heights
            if known is None or not np.array_equal(known.walks, shared):
                known = self._heights = _Heights(enrolled, self._people, shared)
            heights[shared] = known.ratios(visitor)
        pace = by_person(pace_ratios(visitor, enrolled, shared), self._starts)
        return np.minimum(_beside_the_others(by_person(heights, self._starts)) + pace, _MOST_FOR)


def _beside_the_others(log_ratios: Doubles) -> Doubles:
    """A height that fits the other residents too is a common one at this door, and says that much less for anyone."""
    others = ((10**log_ratios).sum() - 10**log_ratios) / max(len(log_ratios) - 1, 1)
    return np.maximum(log_ratios - np.log10(np.maximum(others, 1)), np.minimum(log_ratios, 0))


def by_person(ratios: Doubles, starts: NDArray[np.intp]) -> Doubles:
    """The log of each person's mean ratio, since any of their walks may be the one to go by; 0 if all are NaN."""
    counts, sums = (
        np.add.reduceat(values, starts, axis=-1) for values in (np.isfinite(ratios) * 1, np.nan_to_num(ratios))
    )
    return np.log10(np.where(counts > 0, sums / np.maximum(counts, 1), 1))


class _Heights:
    """The statures of the walks that one mount saw."""

    def __init__(self, enrolled: Records, people: NDArray[np.intp], walks: Flags) -> None:
        self.walks = walks
        tracks, people = enrolled["track"][walks], np.unique(people[walks], return_inverse=True)[1]
        self._ground = Ground(tracks, people)
        self._statures, self._slopes = self._ground.statures(tracks)
        usual = np.bincount(people, self._statures) / np.bincount(people)
        # A camera that measures the residents unevenly is believed less, and so is one to which they are all alike.
        scatter = np.square(self._statures - usual[people]).sum() / max(len(people) - len(usual), 1)
        self._within = max(_HEIGHT_ON_ONE_DAY**2, 2 * scatter)
        spread = (len(usual) * usual.var() + _PRIOR_PEOPLE * _HEIGHT_OF_ADULTS**2) / (len(usual) - 1 + _PRIOR_PEOPLE)
        self._between = min(spread, _HEIGHT_OF_ADULTS**2)

    def ratios(self, visitor: np.void) -> Doubles:
        stature, slopes = self._ground.statures(visitor["track"])
        within = self._within + self._ground.variance_between(slopes, self._slopes)
        taller, others = stature - self._statures, within + self._between
        same, shod, anything = _HEIGHT_SHARES
        in_other_shoes = np.minimum(within + _SHOES_AND_HATS**2, others)
        return same * _ratio(taller, within, others) + shod * _ratio(taller, in_other_shoes, others) + anything


def pace_ratios(visitor: np.void | Records, enrolled: Records, shared: Flags | bool = False) -> Doubles:
    """For each enrolled walk; NaN where the steps of either could not be counted."""
    quicker, longer = (visitor[name] - enrolled[name] for name in ("log_cadence", "log_stride"))
    error = _HEAD_ON_ERROR**2 * (np.minimum(visitor["side"], enrolled["side"]) < _HEAD_ON)

    def at_any_pace(change: Doubles, spreads: tuple[float, float]) -> Doubles:
        """Strangers hurry too, so a pace that is far from anyone's usual one says nothing."""
        same, other = (
            (1 - _HURRIED) * _density(change, variance) + _HURRIED * _density(change, variance + _HURRY**2)
            for variance in (spread**2 + error for spread in spreads)
        )
        return same / other

    # Travel towards the camera is measured by a guessed lens, so it compares only along one line from one mount.
    side_on = np.maximum(np.abs(visitor["heading"] - 90), np.abs(enrolled["heading"] - 90)) < _SIDE_ON
    same_line = shared & (np.abs(visitor["heading"] - enrolled["heading"]) < _SAME_LINE)
    walk_ratio = _ratio(longer - quicker, _WALK_RATIO[0] ** 2 + error, _WALK_RATIO[1] ** 2 + error)
    with_stride, by_cadence = walk_ratio * at_any_pace((longer + quicker) / 2, _PACE), at_any_pace(quicker, _CADENCE)
    return (1 - _MISCOUNTED) * np.where(side_on | same_line, with_stride, by_cadence) + _MISCOUNTED


def _density(difference: Doubles, variance: Doubles) -> Doubles:
    """Normal, but for a constant factor. A difference of over a half is as good as any larger one."""
    return np.exp(-np.minimum(np.square(difference), 0.25) / variance / 2) / np.sqrt(variance)


def _ratio(difference: Doubles, within: ArrayLike, between: ArrayLike) -> Doubles:
    """Of two normal densities with these variances."""
    narrowing = np.asarray(between) / np.asarray(within)
    return np.asarray(np.sqrt(narrowing) * np.exp(np.square(difference) / between * (1 - narrowing) / 2))

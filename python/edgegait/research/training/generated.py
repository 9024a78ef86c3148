"""Drawn walkers, who owe nothing to anyone's recordings."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from edgegait.drawn import Mount, Person, Scene, Walker, precut
from edgegait.errors import UnusableWalk
from edgegait.recognition.features import extract_features
from edgegait.research.training.groups import LabelledWalk, Trial, trial_of
from edgegait.types.walk import Walk

_VIEWS = (0, 18, 36, 54, 72, 90, 108, 144, 180)
_CONDITIONS = ("plain", "plain", "plain", "plain", "bag", "coat")
_FILMED_WALKS, _FILMED_CROWD = 6, 5
_IN_CROWD = 1_000_000  # seeds; tests and benchmarks use crowd 0


def generated_walks(people: int, rng: np.random.Generator, crowd: int = 1) -> Iterator[LabelledWalk]:
    """Nobody is in two crowds."""
    for number in range(people):
        person = Person.random(crowd * _IN_CROWD + number)
        for condition in _CONDITIONS:
            day = int(rng.integers(2**31))
            dressed = person.dressed(day, coat=condition == "coat", bag=condition == "bag").another_day(day)
            for view in _VIEWS:
                line, elevation = view + rng.normal(0, 3), 4 + view * 7 % 13  # each view has its camera's own height
                masks = precut(dressed, line, frames=30, fps=12.5, elevation_deg=elevation, phase=rng.random())
                yield LabelledWalk(person.name, Walk.from_silhouettes(masks, 12.5, precut=True), condition, view)


def filmed_trial(people: int, rng: np.random.Generator) -> Trial:
    """People who come up to one high, tilted camera, in true perspective."""
    mount = Mount((320, 240), rng.uniform(1.8, 2.8), rng.uniform(10, 28), rng.uniform(55, 85))
    start, fps, rows = rng.uniform((-2.5, 6), (2.5, 8)), int(rng.choice([8, 12, 15])), []
    for number, seed in enumerate(rng.choice(_IN_CROWD, people, replace=False).tolist()):
        person = Person.random(_FILMED_CROWD * _IN_CROWD + seed)
        for day in rng.integers(2**31, size=_FILMED_WALKS).tolist():
            route = [(start[0] + rng.normal(0, 0.1), start[1]), (rng.normal(0, 0.1), 2.0)]
            walker = Walker(person.another_day(day), route, start=0)
            with suppress(UnusableWalk):
                walk = Walk.from_silhouettes(Scene([walker], mount, fps, walker.end).masks(), fps)
                rows.append((extract_features(walk), number, True))
    return trial_of(rows)

"""Dealing a data set's people into households, to whose doors the others come as strangers."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

Person = TypeVar("Person")


def deal_households(people: Sequence[Person], size: int, rng: Generator, everyone: bool = False) -> list[list[Person]]:
    """One shuffle, cut into households of `size`. A household is never all the people, so it always has strangers.

    Those who are left over live nowhere, unless `everyone` asks for them to be shared out among the households.
    """
    order = rng.permutation(len(people))
    if everyone:
        households = np.array_split(order, max(2, len(people) // size))
    else:
        size = min(size, len(people) - 1)
        households = [order[first : first + size] for first in range(0, len(people) - size + 1, size)]
    return [[people[member] for member in household.tolist()] for household in households]

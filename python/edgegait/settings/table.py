"""A table of settings, and errors that name the key at fault."""

import difflib
import re
from collections.abc import Collection, Iterator
from typing import Annotated, ClassVar, TypeVar

import msgspec
from msgspec import Meta, inspect

from edgegait.errors import EdgegaitError

Text = Annotated[str, Meta(min_length=1)]
T = TypeVar("T")
AT_THE_TOP = "above the first [table]"


class Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    place: ClassVar[str | None] = None  # where its keys go in settings.toml


def checked(value: object, kind: type[T], where: str = "") -> T:
    """`value` as a `kind`, or an error that names the key at fault."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        place = (where + path.rstrip("`")).lstrip(".")
        if problem.startswith("Invalid enum value"):
            choices = _choices(inspect.type_info(kind), re.findall(r"\.(\w+)", path))
            problem += f"; choose from {', '.join(map(repr, dict.fromkeys(choices)))}"
        fields = getattr(kind, "__struct_fields__", ())
        problem = _reword(problem, fields if fields and not issubclass(kind, Table) else None)
        raise EdgegaitError(f"{place}: {problem}" if place else problem) from None


def _reword(problem: str, arguments: Collection[str] | None) -> str:
    """`arguments` are a request's own keys, and None for the settings."""
    unknown = re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL)
    if not unknown:
        problem = problem.replace("Invalid enum value", "no such choice:").replace("Object missing", "missing")
        return problem[0].lower() + problem[1:].replace("`object", "`table").replace(" | null", "")
    places = [] if arguments else list(_places(Table))
    if homes := [place for key, place in places if key == unknown[1]]:
        return f"the key {unknown[1]!r} belongs {' or '.join(homes)}"
    close = difflib.get_close_matches(unknown[1].lower(), arguments or dict(places), n=1)
    return f"unknown key {unknown[1]!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def _choices(kind: inspect.Type, keys: list[str]) -> list[object]:
    """The values that are allowed at the end of that path of keys."""
    match kind:
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.StructType() if keys:
            return _choices(next(field.type for field in kind.fields if field.encode_name == keys[0]), keys[1:])
        case inspect.UnionType():
            return [choice for one in kind.types for choice in _choices(one, keys)]
        case inspect.CollectionType():
            return _choices(kind.item_type, keys)
    return []


def _places(table: type[Table]) -> Iterator[tuple[str, str]]:
    """Each key of the settings, with each place that takes it."""
    if table.place:
        yield from ((key, table.place) for key in table.__struct_fields__)
    for kind in table.__subclasses__():
        yield from _places(kind)

"""Reading `settings.toml`."""

import tomllib
from pathlib import Path
from typing import Any

from edgegait.errors import EdgegaitError
from edgegait.home import locate
from edgegait.settings.cameras import FIRST_CAMERA, CameraSettings, check_name
from edgegait.settings.schema import Settings
from edgegait.settings.table import checked

MAX_BYTES = 1 << 20


def load(path: Path | None = None) -> Settings:
    """The settings in a file (the owner's own, unless another is named), or the defaults if there is none."""
    path = path or locate().settings
    try:
        return parse(read(path))
    except EdgegaitError as error:
        raise EdgegaitError(f"{path}: {error}") from None


def parse(text: str) -> Settings:
    try:
        keys = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = '; text goes in straight quotes, "like this"' if str(error).startswith("Invalid value") else ""
        raise EdgegaitError(f"not valid TOML: {error}{hint}") from None
    first = {key: keys.pop(key) for key in CameraSettings.__struct_fields__ if key in keys}
    tables = checked(keys.pop("cameras", {}), dict[str, Any], "cameras")
    if first and FIRST_CAMERA in tables:
        raise EdgegaitError(f"`{next(iter(first))}` belongs in [cameras.{FIRST_CAMERA}], since that table is there")
    cameras = {FIRST_CAMERA: checked(first, CameraSettings)} if first or not tables else {}
    for name, table in tables.items():
        try:
            check_name(name)
        except ValueError as error:
            raise EdgegaitError(f"cameras: {error}") from None
        cameras[name] = checked(table, CameraSettings, f"cameras.{name}")
    return checked(keys | {"cameras": cameras}, Settings)


def read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise EdgegaitError("larger than 1 MB")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise EdgegaitError("not UTF-8 text: save it again with the encoding UTF-8") from None
    except OSError as error:
        raise EdgegaitError(error.strerror) from None

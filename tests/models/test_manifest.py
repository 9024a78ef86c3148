import argparse
import importlib
import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODELS = tomllib.loads((ROOT / "models/manifest.toml").read_text())["model"]


class Parsed(Exception):
    pass


def test_every_shipped_model_is_listed_once_with_its_data_seed_and_command():
    package = ROOT / "python/edgegait"
    shipped = [path for path in package.rglob("*") if path.suffix in (".npy", ".npz", ".json")]
    shipped = [str(path.relative_to(ROOT)) for path in shipped if package / "web" not in path.parents]
    assert sorted(model["file"] for model in MODELS) == sorted(shipped)
    for model in MODELS:
        assert set(model) == {"file", "data", "seed", "command"}


@pytest.mark.parametrize("model", MODELS, ids=lambda model: Path(model["file"]).name)
def test_each_command_parses(model, monkeypatch):
    steps = [shlex.split(step) for step in model["command"].split(" && ")]
    program, script, *arguments = steps[-1]
    if program == "edgegait":
        command = importlib.import_module(f"edgegait.cli.commands.{script}").command
        *_, options = [command.make_context(script, step[2:]).params for step in steps]
        assert (str(options["out"]), options["seed"]) == (model["file"], model["seed"])
        return

    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser, *given):
        parse(parser, *given)
        raise Parsed

    if "import torch" in (ROOT / script).read_text():
        pytest.importorskip("torch")
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
    monkeypatch.setattr(sys, "argv", [script, *arguments])
    monkeypatch.syspath_prepend(ROOT / "models")
    with pytest.raises(Parsed):
        runpy.run_path(str(ROOT / script), run_name="__main__")

"""The manual against the program: its command lines, settings, links and files."""

import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import click
import pytest

from edgegait import settings
from edgegait.cli import edgegait
from edgegait.errors import EdgegaitError
from edgegait.service.messages import EventRecord
from edgegait.service.requests import REQUESTS
from edgegait.settings.alerts import Alerts, Receiver
from edgegait.settings.cameras import CameraSettings, ZoneSettings
from edgegait.settings.schema import Retention, Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PLACEHOLDER = re.compile(r"[A-Z][A-Z_]*(\.\.\.)?|.*[$%{].*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(text, *languages):
    return [body for _, language, body in FENCE.findall(text) if language in languages]


def prose(text):
    return FENCE.sub("", text)


def spans(text):
    return [" ".join(span.replace("\\|", "|").split()) for span in re.findall(r"`([^`]+)`", prose(text))]


def shell_lines(text):
    lines = [line for block in blocks(text, "", "sh", "bash") for line in block.replace("\\\n", " ").splitlines()]
    lines += [line[2:] for block in blocks(text, "console") for line in block.splitlines() if line.startswith("$ ")]
    return lines + re.findall(r"^    (\S.*)", prose(text), re.MULTILINE)


def uses(line):
    """The arguments of each edgegait command in a line of shell."""
    if not re.search(r"\bedgegait ", line):
        return []
    line = re.sub(r"[][]", "", re.sub(r"\d>", ">", line))  # [what is optional] must parse too
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands = [[]]
    for word in lexer:
        if set(word) <= set(lexer.punctuation_chars) and word:
            commands.append([])
        elif commands[-1] or not re.fullmatch(r"sudo|if|!|then|do|\w+=.*", word):
            commands[-1].append(word)
    return [words[1:] for words in commands if words[:1] == ["edgegait"]]


def check_arguments(words, is_whole, command=edgegait):
    """As click would, but running nothing and opening no file. A mention in a sentence may leave arguments out."""
    context = click.Context(command, help_option_names=["-h", "--help"])
    words = [word for word in words if word != "..."]
    takes_value = {name for one in command.params if getattr(one, "is_flag", True) is False for name in one.opts}
    if not is_whole and takes_value.intersection(words[-1:]):
        words.append("VALUE")
    values, rest, _ = command.make_parser(context).parse_args(words)
    if isinstance(command, click.Group) and rest:
        if PLACEHOLDER.fullmatch(rest[0]):
            return None
        if not (inner := command.get_command(context, rest[0])):
            raise click.UsageError(f"no command {rest[0]}")
        return check_arguments(rest[1:], is_whole, inner)
    if rest:
        raise click.UsageError(f"too many arguments: {rest}")
    for parameter in command.params:
        check_value(values.get(parameter.name), parameter, context, is_whole and "--help" not in words)
    return None


def check_value(given, parameter, context, is_whole):
    texts = [given] if isinstance(given, str) else given if isinstance(given, list | tuple) else []
    if is_whole and parameter.required and not texts:
        raise click.UsageError(f"{parameter.name} is missing")
    if parameter.nargs in (1, -1) and not isinstance(parameter.type, click.Path | click.File):
        for text in texts:
            if not PLACEHOLDER.fullmatch(text):
                parameter.type.convert(text, parameter, context)


def refusals(lines, is_whole):
    found = []
    for line in lines:
        try:
            for words in uses(line):
                check_arguments(words, is_whole)
        except (click.UsageError, ValueError) as error:
            found.append(f"{line}: {error}")
    return found


def all_commands(group=edgegait):
    context = click.Context(group)
    return {name: group.get_command(context, name) for name in group.list_commands(context)}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page.read_text()), re.MULTILINE)
    texts = (re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in texts}


def links(page):
    """Each link within the project, as a file and an anchor."""
    targets = re.findall(r"\]\(([^)\s]+)\)", prose(page.read_text()))
    parts = (unquote(target).partition("#") for target in targets if not re.match(r"\w+:", target))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


@pytest.mark.parametrize(
    "line",
    [
        "edgegait enrol Ana",
        "sudo edgegait page of",
        "true && edgegait verify Ana --timout 3",
        "edgegait verify Ana --timeout soon",
        "edgegait verify Ana Ben",
        "edgegait verify --json > answer",
    ],
)
def test_a_wrong_line_would_be_noticed(line):
    assert refusals(shell_lines(f"```sh\n{line}\n```"), is_whole=True)


@each_page
def test_its_command_lines_parse(page):
    text = page.read_text()
    assert refusals(shell_lines(text), is_whole=True) + refusals(spans(text), is_whole=False) == []


def test_the_commands_that_the_program_itself_suggests_parse():
    files = [*ROOT.glob("python/edgegait/**/*.py"), *ROOT.glob("scripts/*.sh"), *ROOT.glob("systemd/*")]
    suggested = [line for file in files for line in re.findall(r"`(edgegait [^`\n]+)`", file.read_text())]
    examples = [line.strip() for one in all_commands().values() for line in (one.epilog or "").splitlines()]
    assert suggested
    assert refusals(suggested, is_whole=False) + refusals(examples, is_whole=True) == []


def test_every_command_is_in_the_table():
    rows = [line for line in (ROOT / "docs/commands.md").read_text().splitlines() if line[:1] == "|"]
    assert set(all_commands()) - {span.split()[0] for row in rows for span in spans(row)} == set()


def names_in(*pages):
    """Every word that the pages set as code."""
    texts = [(ROOT / "docs" / page).read_text() for page in pages]
    return set(re.findall(r"\w+", " ".join(code for text in texts for code in spans(text) + blocks(text, "toml"))))


def keys_under(table):
    return set(table.__struct_fields__).union(*map(keys_under, table.__subclasses__()))


def test_every_setting_is_described():
    keys = set().union(*map(keys_under, (Settings, CameraSettings, ZoneSettings, Retention, Alerts, Receiver)))
    assert keys <= names_in("settings.md", "alerts.md", "home-assistant.md")


def test_every_field_of_an_alert_is_described():
    assert keys_under(EventRecord) <= names_in("alerts.md")


@pytest.mark.parametrize("op", REQUESTS)
def test_every_request_has_a_row_with_its_arguments(op):
    rows = [line.split("|") for line in (ROOT / "docs/protocol.md").read_text().splitlines() if line[:1] == "|"]
    (arguments,) = (row[2] for row in rows if op in spans(row[1]))
    assert set(REQUESTS[op].__struct_fields__) <= set(spans(arguments))


@each_page
def test_its_settings_parse(page):
    refused = []
    for block in blocks(page.read_text(), "toml"):
        try:
            settings.parse(block)
        except EdgegaitError as error:
            refused.append(f"{block}-> {error}")
    assert refused == []


@each_page
def test_its_links_lead_somewhere(page):
    broken = [
        f"{file.relative_to(ROOT)}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file))
    ]
    assert broken == []


@each_page
def test_the_scripts_that_it_names_exist(page):
    named = re.findall(r"\b(?:benchmarks|scripts|models|tests)/[\w/]+\.(?:py|sh)\b", page.read_text())
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        reached.add(page := waiting.pop())
        waiting += [file for file, _ in links(page) if file.suffix == ".md" and file.exists() and file not in reached]
    assert set(ROOT.glob("docs/*.md")) <= reached

import pytest

from edgegait import settings
from edgegait.errors import EdgegaitError
from edgegait.settings.alerts import Alerts
from edgegait.settings.cameras import ZoneSettings
from edgegait.settings.editing import with_zones

TRIANGLE = ((0.0, 0.0), (1.0, 0.0), (0.5, 1.0))
FULL = """\
# Zoë's porch
source = "rtsp://admin:hunter2@192.0.2.1/live"
rotation = 90  # it hangs sideways

[zones]
# the pavement
ignore = [[[0, 0], [1, 0], [1, 0.2]]]  # up to the gate

[cameras.side]
source = "/dev/video2"

[alerts.mqtt]
url = "mqtts://broker"

[[alerts.webhook]]
url = "https://example.org/hook"
names = ["Zoë"]
"""


def test_no_file_means_one_pi_camera_and_no_receivers(tmp_path):
    loaded = settings.load(tmp_path / "missing.toml")
    assert {name: camera.source for name, camera in loaded.cameras.items()} == {"door": "camera"}
    assert loaded.alerts == Alerts()


def test_top_level_keys_are_the_first_camera_and_tables_add_more():
    cameras = settings.parse(FULL).cameras
    assert [(name, camera.rotation) for name, camera in cameras.items()] == [("door", 90), ("side", 0)]
    assert list(settings.parse("[cameras.a]\n[cameras.b]").cameras) == ["a", "b"]


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    path = tmp_path / "réglages du porche.toml"
    path.write_bytes(FULL.replace("\n", "\r\n").encode("utf-8-sig"))
    assert settings.load(path) == settings.parse(FULL)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    path = tmp_path / "settings.toml"
    path.write_bytes(FULL.encode(encoding))
    with pytest.raises(EdgegaitError, match="UTF-8"):
        settings.load(path)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('sorce = "x"', "'sorce'; did you mean 'source'"),
        ("rotation = 45", "rotation: no such choice: 45; choose from 0, 90, 180, 270"),
        ("[alerts.command]\nrun = ['true']\nwhen = 'out'", "choose from 'always', 'nobody home', 'someone home'"),
        ("fps = nan", "fps"),
        ("[zones]\nwatch = [[[0, 0], [640, 0], [640, 480]]]", "zones.watch"),
        ("[zones]\nrotation = 90", "'rotation' belongs above the first [table]"),
        ("walks_days = 14", "'walks_days' belongs under [retention]"),
        ("url = 'mqtt://me:hunter2@host'", "'url' belongs under [alerts.mqtt] or under [[alerts.webhook]]"),
        ("[alerts.mqtt]\nurl = 'mqtt://host'\nport = 1883", "unknown key 'port'"),
        ("source = “camera”", "straight quotes"),
        ("[retention]\nwalks_days = -1", "retention.walks_days"),
        ("[cameras.side]\nwidth = 'wide'", "cameras.side.width"),
        ("[cameras.'../x']", "'../x'"),
        ("rotation = 90\n[cameras.door]", "rotation"),
        ("[alerts.mqtt]", "url"),
        ("[alerts.mqtt]\nurl = 'mqtt://me:hunter2#x@host'", "url"),
        ("[alerts.mqtt]\nurl = 'mqtt://me:hunter2@host'\nca_file = 'ca.pem'", "mqtts"),
        ("[alerts.mqtt]\nurl = 'mqtt://host'\ntopic = 'a/#'", "topic"),
        ("[[alerts.gpio]]\npin = 17\noutcomes = ['friend']", "outcomes[0]: no such choice: 'friend'; choose from 'kn"),
        ("[alerts.command]\nrun = 'echo hello'", "alerts.command.run"),
        ("source = rtsp://me:hunter2@host", "line 1"),
    ],
)
def test_a_mistake_is_named_in_one_line_with_no_password(text, named):
    with pytest.raises(EdgegaitError) as error:
        settings.parse(text)
    assert named in str(error.value)
    assert "hunter2" not in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("camera", ["door", "side"])
def test_saving_zones_keeps_comments_and_everything_else(tmp_path, camera):
    path = tmp_path / "settings.toml"
    path.write_text(FULL, encoding="utf-8")
    zones = ZoneSettings(watch=(TRIANGLE,), ignore=(TRIANGLE,), door=(0.5, 1.0))
    text = with_zones(path, camera, zones)
    before, after = settings.parse(FULL), settings.parse(text)
    other = "side" if camera == "door" else "door"
    assert after.cameras[camera].zones == zones
    assert (after.cameras[other], after.alerts) == (before.cameras[other], before.alerts)
    for comment in ("# Zoë's porch", "# it hangs sideways", "# the pavement", "# up to the gate"):
        assert comment in text


@pytest.mark.parametrize("before", ["", "zones = {door = [0.1, 0.2]}", "zones.door = [0.1, 0.2]\n[retention]"])
def test_zones_can_be_saved_however_they_were_written(tmp_path, before):
    path = tmp_path / "settings.toml"
    path.write_text(before)
    zones = ZoneSettings(watch=(TRIANGLE,))
    assert settings.parse(with_zones(path, "door", zones)).cameras["door"].zones == zones

"""`edgegait doctor` on doors with something wrong, and the report that an owner may post in public."""

import getpass
import json
import socket
import time
import traceback

import pytest

from edgegait import Gallery, settings
from edgegait.doctor import cameras, report, unit
from edgegait.door import mount_record
from edgegait.drawn import ANA
from edgegait.errors import Flaw
from edgegait.home import locate
from edgegait.settings.page import PageAddress, turn_on
from edgegait.web.pairing import paired_phones
from service import rig
from service.rig import records

NO_CAMERA = 'source = "no-such-file.mp4"\n'
WORKING = {"name": "door", "source": "camera", "problem": None, "blind": None, "size": [640, 360], "arriving": True}
WORKING |= {"fps": 25.0, "frames": 1000, "dropped": 0, "behind": False}


@pytest.fixture
def doctor(cli):
    """What is not well, by its code."""

    def run():
        found = [one for one in records(cli("doctor", "--json").stdout) if one["result"] != "ok"]
        assert all(one["remedy"] and one["code"] for one in found)
        return {one["code"]: one for one in found}

    return run


def first_finding(**camera):
    return next(cameras.examine(locate(), None, {"cameras": [WORKING | camera]}))


def test_what_an_upgrade_from_the_first_release_leaves_to_do(home, enrolled, doctor):
    pins = '[[alerts.gpio]]\npin = 17\n[[alerts.gpio]]\npin = 18\nnames = ["Ana", "Anna"]'
    rig.write_settings(home, NO_CAMERA + pins)
    with Gallery(home / "gallery.db") as gallery:
        gallery.enroll("Ana", rig.walks_of(rig.arrival(ANA, 1.5, route=((0.0, 0.5), (0.3, 7.0)))))
    found = doctor()
    assert found["pin is off"]["detail"].startswith("gpio 17 ")
    assert "Anna" in found["unknown name"]["detail"]
    assert "by Ben," in found["no walks out"]["detail"]


def test_a_moved_camera_is_told_until_it_is_trusted_even_with_the_service_stopped(home, doctor):
    rig.write_settings(home, NO_CAMERA)
    for is_trusted in (False, True):
        position = mount_record.Position(time.time(), 0, b"", is_trusted=is_trusted)
        mount_record.write(locate(), "door", mount_record.Record(position))
        moved = doctor().get("moved")
        assert moved is None if is_trusted else "edgegait trust-camera" in moved["remedy"]


def test_arrivals_that_keep_failing_in_one_way_get_advice_on_aiming(home, doctor):
    rig.write_settings(home, NO_CAMERA)
    with Gallery(home / "gallery.db") as gallery:
        for _ in range(8):
            gallery.add_event(outcome="unsure", direction="arriving", reason=f"no usable walk: {Flaw.FEET_CUT_OFF}")
        assert "tilt the camera down" in doctor()["badly aimed"]["remedy"]
        for _ in range(20):
            gallery.add_event(outcome="stranger", direction="arriving")
    assert "badly aimed" not in doctor()


def test_a_page_that_is_on_but_not_running_fails(home, doctor):
    rig.write_settings(home, NO_CAMERA)
    turn_on(home, PageAddress(host="127.0.0.1", port=rig.free_port()))
    assert "edgegait page serve" in doctor()["out of reach"]["remedy"]
    (home / "page" / "on.json").write_text("{")
    assert doctor()["damaged"]["check"] == "page"


@pytest.mark.parametrize(
    ("camera", "code", "remedy"),
    [
        ({}, None, ""),
        ({"source": "rtsp://camera", "behind": True}, "behind", "sub-stream"),
        ({"dropped": 300}, "dropping frames", "`width`"),
        ({"fps": 5.0}, "too slow", "10 frames"),
        ({"problem": "blind: too dark", "blind": "too dark"}, "too dark", "lamp"),
        ({"source": "rtsp://x", "problem": "rtsp://x: Server returned 401 Unauthorized"}, "Unauthorized", "password"),
        ({"source": "rtsp://covered", "problem": "rtsp://covered: odd"}, "other", "on the network"),
    ],
)
def test_each_trouble_of_a_camera_has_its_own_remedy(camera, code, remedy):
    finding = first_finding(**camera)
    assert finding.code == code
    assert remedy in (finding.remedy or "")


@pytest.mark.parametrize(("restricted", "code"), [("yes", "namespaces"), ("net user", "no camera found")])
def test_libcameras_complaint_in_the_journal_points_to_the_units_ban_on_namespaces(monkeypatch, restricted, code):
    line = "ERROR Process process.cpp:312 Failed to unshare execution context: Operation not permitted"
    monkeypatch.setattr(unit, "journal", lambda _: line)
    monkeypatch.setattr(unit, "properties", lambda _, name: {name: restricted})
    assert first_finding(problem="no camera found").code == code


def test_the_report_holds_nothing_private_though_the_door_holds_it_all(
    home, resident_walks, stage, hooks, start, cli, tmp_path
):
    """Everything private has `zq` in it, and so has the folder."""
    closed, page_port = rig.free_port(), rig.free_port()
    rig.write_settings(
        home,
        f"""
        strictness = "strict"
        retention.pictures_days = 3
        cameras.zq-porch = {{source = "{stage.url}?key=zq1", entrance = "zq-gate", rotation = 180}}
        cameras.zq-lane = {{source = "rtsp://zquser:zqpass@127.0.0.1:{closed}/zq", zones.door = [0.4321, 0.8765]}}
        [alerts]
        mqtt = {{url = "mqtt://127.0.0.1:{closed}", username = "zq", password = "zq2", topic = "zq/door"}}
        webhook = {{url = "{hooks.url}/zq", headers = {{zq-key = "zq3"}}, names = ["Zqeve"], hours = "21:43-23:47"}}
        command = {{run = ["{tmp_path}/zq-program", "zq4"], outcomes = ["known"]}}
        """,
    )
    with Gallery(home / "gallery.db") as gallery:
        gallery.enroll("Zqana", resident_walks["Ana"])
        gallery.add_event(outcome="known", direction="arriving", name="Zqana", picture=b"\xff\xd8 zq picture")
        gallery.add_event(outcome="unsure", direction="arriving", guess="Zqana", reason="like Zqana")
        gallery.add_claim(time.time(), "Zqbadge", "no", "zq", None)
    turn_on(home, PageAddress(host="zq-house.local", port=page_port))
    phones = paired_phones(home)
    phones.pair(phones.new_code(), "Zq's phone")
    start().wait_for(lambda status: status["cameras"][0]["frames"] and status["cameras"][1]["problem"])
    assert cli("holiday", "9").returncode == 0
    assert cli("test-alert").returncode != 0
    assert "zq" in cli("doctor").stdout

    text, as_json = cli("doctor", "--report"), cli("doctor", "--report", "--json")
    private = ["zq", "127.0.0.1", "0.4321", "21:43", str(tmp_path), "away", "/9j/", time.strftime("%Y-%m")]
    private += [f"/{getpass.getuser()}", f" {socket.gethostname().lower()}\n", f":{closed}", f":{page_port}"]
    for done in (text, as_json):
        assert (done.returncode, done.stderr) == (0, "")
        assert [word for word in private if word in done.stdout.lower()] == []

    facts = json.loads(as_json.stdout)
    assert {"camera: failed Connection refused", "broker: failed not connected"} <= set(facts["checks"])
    assert facts["settings"]["strictness"] == "strict"
    assert [camera["source"] for camera in facts["settings"]["cameras"]] == ["http:", "rtsp:"]
    assert facts["settings"]["alerts"]["command"] == {"run": ["(set)", "(set)"], "outcomes": ["known"]}
    assert facts["service"]["cameras"][0]["size"] == [480, 360]
    assert facts["gallery"]["walks_of_each_person"] == [{"arriving, enrolled": 4}]
    assert facts["gallery"]["visits_this_week"] == {"arriving, known": 1, "arriving, unsure": 1}
    assert all(check in text.stdout for check in facts["checks"])


def test_a_report_is_made_of_a_door_whose_files_are_damaged(home, cli):
    rig.write_settings(home, 'password = "zq')
    (home / "gallery.db").write_text("zq" * 5000)
    done = cli("doctor", "--report")
    assert done.returncode == 0
    assert "settings: failed refused" in done.stdout
    assert "gallery: failed damaged" in done.stdout
    assert "zq" not in done.stdout


def test_a_crash_is_reported_by_its_place_and_kind_but_not_its_message():
    with pytest.raises(Exception, match="Zqana") as caught:
        settings.parse("Zqana = 1")
    journal = "camera zq\n" + "".join(traceback.format_exception(caught.value)) + "Zqana again\n"
    [crash] = report.crashes(journal * 2)
    assert crash.startswith("EdgegaitError in settings/file.py:")
    assert "zq" not in crash.lower()

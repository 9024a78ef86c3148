"""Notifications and their buttons, against a real ntfy server."""

from urllib.request import urlopen

import pytest

from edgegait import settings
from edgegait.drawn import CLEO
from edgegait.service.alerts import buttons
from edgegait.service.alerts.alert import Alert
from edgegait.service.alerts.dispatch import Alerts
from edgegait.service.client import call
from edgegait.settings.page import PageAddress, turn_on
from service import rig
from service.receivers import AWKWARD_NAME, JPEG, Desk, NtfyServer, state, visit
from service.rig import until


def unsure(number=1, guess="Ana", **more):
    return visit("unsure", number=number, **{"guess": guess, "walks": 1, "wants_answer": True} | more)


@pytest.fixture
def ntfy(tmp_path, keep):
    return keep(NtfyServer(tmp_path))


@pytest.fixture
def door(tmp_path, keep):
    def door(url, desk, more='reply_topic = "replies"'):
        chosen = settings.parse(f'[alerts.webhook]\nurl = "{url}/door"\nformat = "ntfy"\n{more}').alerts
        alerts = keep(Alerts(chosen, desk, tmp_path))
        alerts.show(state(dict.fromkeys(desk.names, "away")))
        return alerts

    return door


def test_a_tap_teaches_the_real_door(home, enrolled, ntfy, stage, start):
    rig.write_settings(home, f'alerts.webhook = {{url = "{ntfy.url}/door", format = "ntfy", reply_topic = "replies"}}')
    service = start("--source", stage.url).ready()
    stage.play(rig.arrival(CLEO))
    [alert] = ntfy.messages("door", 1)
    assert alert["actions"][-1]["label"] == "Not one of us"
    ntfy.press(alert["actions"][-1])
    assert "not one of us" in ntfy.messages("door", 2)[1]["message"]
    assert call("events")["events"][0]["dismissed"]
    assert "Ana" not in service.log


def test_an_alert_is_urgent_and_has_its_link_picture_and_buttons(tmp_path, ntfy, door):
    turn_on(tmp_path, PageAddress(host="localhost", port=8421))
    desk = Desk(event := unsure(7, AWKWARD_NAME), names=[AWKWARD_NAME])
    door(ntfy.url, desk, 'reply_topic = "replies"\npictures = true').announce(event, JPEG)
    [alert] = ntfy.messages("door", 1)
    assert alert["message"] == f"Someone, probably {AWKWARD_NAME}, came to the door"
    assert (alert["priority"], alert["click"]) == (4, "https://localhost:8421/#visit/7")
    with urlopen(alert["attachment"]["url"]) as picture:
        assert picture.read() == JPEG
    assert [button["label"] for button in alert["actions"]] == [AWKWARD_NAME, "Not one of us"]

    ntfy.press(alert["actions"][0])
    receipt = ntfy.messages("door", 2)[1]
    assert (receipt["message"], receipt["priority"]) == (f"Visit 7, at 12:00, is labelled {AWKWARD_NAME}", 2)
    assert desk.changes == [("label", 7, AWKWARD_NAME)]


def test_by_default_there_is_no_picture_button_or_link(tmp_path, ntfy, door):
    door(ntfy.url, Desk(), 'headers = {prio = "min"}').announce(unsure(), JPEG)
    [alert] = ntfy.messages("door", 1)
    assert not {"attachment", "actions", "click"} & set(alert)
    assert alert["priority"] == 1
    assert not (tmp_path / "buttons.json").exists()


def test_a_server_that_takes_no_files_still_gets_the_alert(tmp_path, keep, door):
    ntfy = keep(NtfyServer(tmp_path, files=False))
    alerts = door(ntfy.url, Desk(), "pictures = true")
    alerts.announce(visit(), JPEG)
    assert [alert["message"] for alert in ntfy.messages("door", 1)] == ["Ana came to the door"]
    assert "without its picture" in alerts.status()[0]["problem"]


def test_a_secret_answers_one_visit_once_and_outlives_a_restart(tmp_path, ntfy, door):
    desk = Desk(unsure(1), unsure(2), unsure(3))
    alerts = door(ntfy.url, desk)
    for event in desk.events.values():
        alerts.announce(event)
    first, second, third = (alert["actions"] for alert in ntfy.messages("door", 3))
    secret = first[0]["body"]
    for noise in ("2" + secret[1:], "1-" + "0" * 32, '{"op": "label", "event": 1, "name": "Ana"}', "é" * 900):
        ntfy.press(first[0], noise)
    for button in (first[0], first[0], first[1]):
        ntfy.press(button)
    ntfy.messages("door", 4)
    alerts.close()

    ntfy.press(second[1])  # while the door is off
    door(ntfy.url, desk)  # which hears all of the above again
    ntfy.press(third[0])
    assert len(ntfy.messages("door", 6)) == 6
    assert sorted(desk.changes) == [("dismiss", 2), ("label", 1, "Ana"), ("label", 3, "Ana")]
    assert "Ana" not in (tmp_path / "buttons.json").read_text()
    assert (tmp_path / "buttons.json").stat().st_mode & 0o077 == 0


def test_a_doubtful_or_late_answer_is_reported_and_changes_nothing(ntfy, door):
    desk = Desk(unsure(1, "Ben"), unsure(2))
    alerts = door(ntfy.url, desk)
    for event in desk.events.values():
        alerts.announce(event)
    desk.events[2] = unsure(2, dismissed=True)
    for alert in ntfy.messages("door", 2):
        ntfy.press(alert["actions"][0])
    doubt, late = ntfy.messages("door", 4)[2:]
    assert "not like Ben's" in doubt["message"]
    assert "answered already" in late["message"]
    assert not desk.changes


def test_buttons_work_again_once_the_server_is_back(ntfy, door):
    desk = Desk(event := unsure())
    alerts = door(ntfy.url, desk)
    alerts.announce(event)
    [alert] = ntfy.messages("door", 1)
    ntfy.close()
    until(lambda: "reply topic" in (alerts.status()[0]["problem"] or ""))
    ntfy.start()
    ntfy.press(alert["actions"][0])
    until(lambda: desk.changes == [("label", 1, "Ana")] and not alerts.status()[0]["problem"])


def test_the_doors_login_stays_out_of_the_buttons(tmp_path, keep, door):
    ntfy, desk = keep(NtfyServer(tmp_path, login=True)), Desk(event := unsure())
    more = 'reply_topic = "replies"\nheaders = {Title = "Front door", Tags = "door"}'
    door(ntfy.url.replace("//", "//door:secret@"), desk, more).announce(event)
    [alert] = ntfy.messages("door", 1)
    assert "secret" not in str(alert)
    assert "headers" not in alert["actions"][0]
    ntfy.press(alert["actions"][0])
    until(lambda: desk.changes)


def test_only_visits_that_can_teach_have_buttons(ntfy, door):
    alerts = door(ntfy.url, Desk(), 'reply_topic = "replies"\noutcomes = ["unsure"]\nnames = ["Ana"]')
    for event in (unsure(guess=None), unsure(guess="Ben"), unsure(walks=0), unsure(people=2), unsure(None), visit()):
        alerts.announce(event)
    labels = [[button["label"] for button in alert.get("actions", [])] for alert in ntfy.messages("door", 6)]
    assert labels == [["Ana", "Not one of us"], ["Not one of us"], [], [], [], []]


def test_a_secret_dies_with_its_visit_or_its_person_and_the_oldest_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(buttons, "MAX_OPEN_VISITS", 3)
    (tmp_path / "buttons.json").write_bytes(b"\xff damaged")
    desk = Desk(unsure(1), unsure(2), unsure(3, "Mia"), unsure(4), names=["Ana", "Mia"])
    keys = buttons.Buttons(desk, tmp_path)
    alerts = [Alert(message="", time="", event=one, names_offered=(one.guess,)) for one in desk.events.values()]
    secrets = [keys.of(alert)[0].secret for alert in alerts]
    desk.events[2] = unsure(2, time="2030-02-02T12:00:00.000+00:00")  # another gallery's visit of that number
    desk.names.remove("Mia")
    desk.events[4] = unsure(4, time="2030-01-01T13:00:00.000+01:00")  # the same visit, in another time zone
    assert [bool(keys.press(secret)) for secret in secrets] == [False, False, False, True]

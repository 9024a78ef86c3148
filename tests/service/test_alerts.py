"""Each kind of alert, against real receivers."""

import json
import socket
import subprocess
import sys
import time
from base64 import b64encode
from unittest.mock import MagicMock, patch

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from edgegait import Gallery, settings
from edgegait.door.alerting import FAULT_LASTS_S
from edgegait.drawn import ANA, CLEO
from edgegait.service.alerts.dispatch import Alerts
from edgegait.service.alerts.receiver import QUEUE_LENGTH
from edgegait.service.alerts.sentences import sentence
from service import rig
from service.receivers import AWKWARD_NAME, JPEG, state, visit
from service.rig import arrival, heard, records, until


@pytest.fixture
def alerts_for(tmp_path, keep):
    return lambda text: keep(Alerts(settings.parse(text).alerts, None, tmp_path))


def command_to(file, more=""):
    return f'[[alerts.command]]\nrun = ["sh", "-c", "cat >> {file}"]\n{more}\n'


def test_every_receiver_gets_a_visit_although_one_is_dead(tmp_path, home, enrolled, stage, hooks, broker, start, cli):
    assert cli("rename", "Ana", AWKWARD_NAME).returncode == 0
    told, pulses = tmp_path / "told", tmp_path / "pulses"
    rig.write_settings(
        home,
        f"""
        alerts.mqtt = {{url = "{broker.url}", topic = "door", verify_requests = true}}
        alerts.command.run = ["sh", "-c", 'echo "$EDGEGAIT_OUTCOME $EDGEGAIT_NAME" >> {told}']
        alerts.gpio = {{pin = 17, pulse_s = 0.1, outcomes = ["known"]}}
        alerts.webhook = [
            {{url = "{hooks.url}/dead"}},
            {{url = "{hooks.url.replace("//", "//me:hunter%402@")}/json"}},
            {{url = "{hooks.url}/ntfy", format = "ntfy", outcomes = ["known"]}},
        ]
        """,
    )
    listener = broker.listen()
    board = {"PYTHONPATH": str(rig.HERE / "board"), "GPIOZERO_PIN_FACTORY": "mock", "PIN_LOG": str(pulses)}
    service = start("--source", stage.url, env=board).ready()

    until(lambda: "door/availability" in broker.retained())
    listener.publish("door/verify", json.dumps({"id": "badge-1", "name": AWKWARD_NAME, "timeout": 40}))
    listener.publish("door/verify", "open sesame")
    stage.play(arrival(ANA))
    stage.play(arrival(CLEO, 1.2))
    until(lambda: len(heard(listener, "door/event")) == len(hooks.bodies("/json")) == 2)
    known, other = heard(listener, "door/event")
    assert (known["event_type"], known["name"], other["name"]) == ("known", AWKWARD_NAME, None)
    assert json.loads(hooks.bodies("/json")[0])["name"] == AWKWARD_NAME
    login = next(headers["Authorization"] for path, headers, _ in hooks.posts if path == "/json")
    assert login == "Basic " + b64encode(b"me:hunter@2").decode()
    assert hooks.bodies("/ntfy") == [f"{AWKWARD_NAME} came to the door".encode()]
    until(lambda: len(told.read_text().splitlines()) == 2)
    assert told.read_text().splitlines()[0] == f"known {AWKWARD_NAME}"
    assert pulses.read_text().split() == ["17=1", "17=0"]
    answers = {answer["id"]: answer["result"] for answer in heard(listener, "door/verify/answer")}
    assert answers == {None: "bad request", "badge-1": "yes"}

    retained = broker.retained()
    assert "door/event" not in retained
    entities = {
        config["name"]: config for topic in retained if "config" in topic for config in [json.loads(retained[topic])]
    }
    assert set(entities) > {"Visit", "Camera problem", f"{AWKWARD_NAME} last seen", "Ben last seen", "Ben"}
    assert known["event_type"] in entities["Visit"]["event_types"]
    assert json.loads(retained[entities[f"{AWKWARD_NAME} last seen"]["state_topic"]])["last_seen"] == known["time"]
    assert "Zoë" not in service.log
    assert "hunter" not in service.log + cli("status", "--json").stdout + cli("doctor").stdout


def test_state_is_published_again_and_forgotten_people_are_cleared(home, enrolled, stage, broker, start, cli):
    rig.write_settings(home, f'alerts.mqtt = {{url = "{broker.url}", topic = "door"}}')
    broker.close()
    service = start("--source", stage.url).ready()
    broker.start()
    until(lambda: broker.retained().get("door/availability") == "online")
    state = broker.retained()

    broker.close()
    broker.start()
    until(lambda: broker.retained() == state)
    listener = broker.listen()
    listener.publish("door/verify", json.dumps({"name": "Ana", "timeout": 0}))  # not turned on
    listener.publish("homeassistant/status", "online")
    until(lambda: set(state) <= {topic for topic, _, retained in listener.heard if not retained})
    assert not heard(listener, "door/verify/answer")
    listener.publish("door/availability", "offline", retain=True)  # as a half-dead connection's will does, late
    until(lambda: ("door/availability", b"offline", False) in listener.heard)
    until(lambda: broker.retained() == state)

    assert cli("forget", "Ben", "--yes").returncode == 0
    until(lambda: "Ben" not in str(broker.retained()))
    stage.close()
    until(lambda: json.loads(broker.retained()["door/problem"])["problem"])
    assert service.stop() == 0
    assert broker.retained()["door/availability"] == "offline"

    with Gallery(home / "gallery.db") as gallery:
        gallery.forget("Ana")
    service = start("--source", stage.url)
    until(lambda: "Ana" not in str(broker.retained()))
    until(lambda: broker.retained()["door/availability"] == "online")
    service.process.kill()
    service.process.wait()
    until(lambda: broker.retained()["door/availability"] == "offline")


def test_the_test_alert_follows_the_settings_as_they_are_edited(home, stage, hooks, start, cli):
    assert cli("test-alert").returncode == 2
    rig.write_settings(home, f'alerts.webhook = {{url = "{hooks.url}/first", names = ["Ana"]}}')
    assert cli("test-alert").returncode == 0
    assert json.loads(*hooks.bodies("/first"))["test"] is True

    service = start("--source", stage.url).ready()
    rig.write_settings(home, f'alerts.webhook.url = "{hooks.url}/second"\nalerts.command.run = ["false"]')
    done = cli("test-alert", "--json")
    assert (done.returncode, [result["delivered"] for result in records(done.stdout)]) == (1, [True, False])
    assert len(hooks.bodies("/second")) == 1
    assert not service.events()

    rig.write_settings(home, "alerts.webook.url = 1")
    status = service.wait_for(lambda status: "webook" in str(status["problems"]))
    assert status["arriving"]
    assert len(status["alerts"]) == 2


def test_mqtt_over_tls_checks_the_brokers_certificate(tmp_path, home, keep, cli):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", rig.free_port()
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker -days 1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    broker = keep(rig.Mosquitto(tmp_path, f"listener {port} 127.0.0.1\ncertfile {certificate}\nkeyfile {key}"))
    listener = broker.listen()
    untrusted = f'source = "none.mp4"\n[alerts.mqtt]\nurl = "mqtts://me:hunter2@127.0.0.1:{port}"\ntopic = "door"\n'

    rig.write_settings(home, untrusted)
    [finding] = [one for one in records(cli("doctor", "--json").stdout) if one["check"] == "broker"]
    assert finding["result"] == "failed"
    assert "certificate" in finding["detail"]
    assert "hunter2" not in str(finding)

    rig.write_settings(home, untrusted + f'ca_file = "{certificate}"')
    assert cli("test-alert").returncode == 0
    until(lambda: heard(listener, "door/event"))
    assert not broker.retained()


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (visit(), "Ana came to the door"),
        (visit(direction="leaving"), "Ana went out"),
        (visit(people=2, height_m=1.7), "Ana came to the door with someone"),
        (visit(people=3, direction="leaving", entrance="back"), "Ana went out with 2 others (back)"),
        (visit("stranger", direction="passing", height_m=1.85), "A stranger passed by, about 1.85 m tall"),
        (visit("unsure", guess="Mia", reason="not alike enough"), "Someone, probably Mia, came to the door"),
        (visit("unsure", reason="no usable walk"), "Someone came to the door (unsure: no usable walk)"),
        (visit("unsure", people=2), "Two people came to the door together"),
    ],
)
def test_a_sentence_says_what_happened(event, expected):
    assert sentence(event) == expected


def test_a_guess_passes_no_names_filter_and_a_picture_goes_only_where_it_is_asked_for(tmp_path, hooks, alerts_for):
    alerts = alerts_for(
        f"""alerts.webhook = [
            {{url = "{hooks.url}/ana", names = ["Ana"]}},
            {{url = "{hooks.url}/all"}},
            {{url = "{hooks.url}/pictures", pictures = true}},
        ]\n"""
        + command_to(tmp_path / "told")
    )
    alerts.announce(visit("unsure", guess="Ana", picture=True), JPEG)
    alerts.close()
    assert not hooks.bodies("/ana")
    plain = [json.loads(text) for text in (*hooks.bodies("/all"), (tmp_path / "told").read_text())]
    assert [(told["guess"], told["name"], "jpeg" in told) for told in plain] == [("Ana", None, False)] * 2
    assert json.loads(*hooks.bodies("/pictures"))["jpeg"] == b64encode(JPEG).decode()


def test_an_inferred_name_does_not_take_away_an_unsure_visits_alert(hooks, alerts_for):
    alerts = alerts_for(f'alerts.webhook = {{url = "{hooks.url}/", outcomes = ["stranger", "unsure"]}}')
    alerts.announce(visit(outcome="known", name="Ana", inferred=True))
    alert = json.loads(*until(lambda: hooks.bodies("/")))
    assert (alert["outcome"], alert["name"]) == ("unsure", None)


def test_alerts_follow_the_mute_and_who_was_home(tmp_path, alerts_for):
    alerts = alerts_for(command_to(tmp_path / "told", 'when = "nobody home"'))
    states = [({"Ana": "away"}, None), ({"Ana": "home"}, None), ({}, time.time() + 600), ({}, time.time() - 1)]
    for number, (people, muted_until) in enumerate(states):
        alerts.show(state(people, muted_until=muted_until))
        alerts.announce(visit(number=number))
    alerts.close()
    assert [told["id"] for told in records((tmp_path / "told").read_text())] == [0, 3]


def test_what_a_command_prints_of_a_visit_stays_out_of_the_log(capfd, alerts_for):
    alerts = alerts_for("""alerts.command.run = ["sh", "-c", 'cat; echo "$EDGEGAIT_MESSAGE" >&2']""")
    alerts.announce(visit())
    alerts.test()
    printed = "".join(capfd.readouterr())
    assert "Ana" not in printed
    assert "test alert" in printed


def live_through(alerts, problems, start=0):
    """Long enough for a fault to be told or to be over."""
    for now in range(start, start + 2 * int(FAULT_LASTS_S)):
        alerts.report(problems, now)


def test_a_fault_is_told_once_to_those_that_carry_messages_across_restarts(tmp_path, hooks, broker, pins, alerts_for):
    listener, dead = broker.listen(), {"camera door": "camera door: no frames"}
    text = f"""
        alerts.mqtt = {{url = "{broker.url}", topic = "door"}}
        alerts.gpio = [{{pin = 17, outcomes = ["known"]}}, {{pin = 18, faults = true, pulse_s = 0.01}}]
        alerts.webhook = [
            {{url = "{hooks.url}/phone", format = "ntfy", outcomes = ["stranger"], hours = "03:00-03:01"}},
            {{url = "{hooks.url}/json"}},
            {{url = "{hooks.url}/gate", names = ["Ana"]}},
            {{url = "{hooks.url}/declined", faults = false}},
        ]
        {command_to(tmp_path / "silent")}{command_to(tmp_path / "asked", "faults = true")}"""
    for problems in (dead, dead, {}, {}):
        alerts = alerts_for(text)
        alerts.show(state(muted_until=time.time() + 600))
        until(lambda alerts=alerts: not alerts.status()[0]["problem"])
        live_through(alerts, problems)
        alerts.close()
    expected = ["Needs attention: camera door: no frames", "Working again: camera door"]
    assert [body.decode() for body in hooks.bodies("/phone")] == expected
    asked = records((tmp_path / "asked").read_text())
    for told in (map(json.loads, hooks.bodies("/json")), heard(listener, "door/fault"), asked):
        assert [(one["message"], one["outcome"]) for one in told] == [(message, None) for message in expected]
    assert {path for path, _, _ in hooks.posts} == {"/phone", "/json"}
    assert not (tmp_path / "silent").exists()
    assert not heard(listener, "door/event")
    assert [levels(pins, number).count(True) for number in (17, 18)] == [0, 1]
    assert not list(tmp_path.glob(".fault-*"))


def test_a_fault_waits_for_the_network_to_come_back(monkeypatch, keep, alerts_for):
    monkeypatch.setattr("edgegait.service.alerts.faults._PATIENCE_S", 0.5)
    port = rig.free_port()
    alerts = alerts_for(f'alerts.webhook.url = "http://127.0.0.1:{port}/"')
    live_through(alerts, {"disk": "the disk is full"})
    until(lambda: alerts.status()[0]["dropped"])
    hooks = keep(rig.Hooks(port))
    live_through(alerts, {"disk": "the disk is full"}, start=60)
    alerts.close()
    assert [json.loads(body)["fault"] for body in hooks.bodies("/")] == ["disk"]


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", factory := MockFactory())
    return factory


def levels(pins, number):
    return [change.state for change in pins.pin(number).states]


def test_a_pin_stays_off_until_it_says_whom_it_is_for(pins, alerts_for):
    alerts = alerts_for('alerts.gpio = [{pin = 17}, {pin = 18, names = ["Ana"], pulse_s = 0.01}]')
    assert "whom it is for" in alerts.status()[0]["problem"]
    for event in (visit(), visit("stranger"), visit("unsure", guess="Ana", direction="passing")):
        alerts.announce(event)
    assert [result["delivered"] for result in alerts.test()] == [False, True]
    assert [levels(pins, number).count(True) for number in (17, 18)] == [0, 2]


def test_two_tables_may_share_a_pin(pins, alerts_for):
    alerts = alerts_for('alerts.gpio = [{pin = 17, names = ["Ana"], pulse_s = 0.01}, {pin = 17, names = ["Ben"]}]')
    alerts.announce(visit())
    alerts.close()
    assert levels(pins, 17) == [False, True, False]


def test_an_active_low_pin_is_never_low_but_for_a_visit(monkeypatch, alerts_for):
    """gpiozero's real back end for a Pi, over a library that lists the levels which it is asked to drive."""
    driven, lgpio = [], MagicMock()
    lgpio.gpio_claim_output = lambda _chip, _pin, level=0, flags=0: driven.append(level)
    lgpio.gpio_write = lambda _chip, _pin, level: driven.append(level)
    lgpio.gpio_get_mode = lambda _chip, _pin: 2 if driven else 0  # the flag of an output
    with patch.dict(sys.modules, lgpio=lgpio):
        from gpiozero.pins.lgpio import LGPIOFactory

        monkeypatch.setattr(LGPIOFactory, "_get_revision", lambda _: 0xC03111)  # a Pi 4
        monkeypatch.setattr(Device, "pin_factory", LGPIOFactory())
        alerts = alerts_for('alerts.gpio = {pin = 17, names = ["Ana"], active_high = false, pulse_s = 0.01}')
        assert driven == [1]
        alerts.announce(visit())
        alerts.close()
    assert driven == [1, 0, 1, 1]


def test_a_busy_receiver_is_tried_again(hooks, alerts_for):
    alerts = alerts_for(f'alerts.webhook.url = "{hooks.url}/busy"')
    alerts.announce(visit())
    until(lambda: alerts.status()[0]["sent"])
    assert len(hooks.bodies("/busy")) == 2


def test_a_dead_receivers_queue_is_bounded(hooks, alerts_for):
    alerts = alerts_for(f'alerts.webhook.url = "{hooks.url}/dead"')
    for number in range(200):
        alerts.announce(visit(number=number))
    assert alerts.status()[0]["dropped"] >= 200 - QUEUE_LENGTH - 1
    hooks.closing.set()


def test_a_stale_arrival_is_dropped_and_a_fresh_one_is_not(broker, keep, alerts_for):
    port = rig.free_port()
    broker.close()
    alerts = alerts_for(
        f"""[alerts]
        stale_after_s = 2
        mqtt = {{url = "{broker.url}", topic = "door"}}
        webhook.url = "http://127.0.0.1:{port}/"
        """
    )
    alerts.announce(visit(number=1))
    until(lambda: all(receiver["dropped"] for receiver in alerts.status()))
    broker.start()
    listener, hooks = broker.listen(), keep(rig.Hooks(port))
    until(lambda: not alerts.status()[0]["problem"])
    alerts.announce(visit(number=2))
    until(lambda: hooks.posts and heard(listener, "door/event"))
    assert [event["id"] for event in (*heard(listener, "door/event"), *map(json.loads, hooks.bodies("/")))] == [2, 2]


def test_an_event_that_a_dying_broker_never_acknowledged_is_not_sent_later(broker, alerts_for):
    alerts = alerts_for(f'[alerts]\nstale_after_s = 2\nmqtt = {{url = "{broker.url}", topic = "door"}}')
    until(lambda: not alerts.status()[0]["problem"])
    broker.freeze()
    alerts.announce(visit(number=1))
    until(lambda: alerts.status()[0]["dropped"])
    broker.close()
    with socket.create_server(("127.0.0.1", broker.port)) as successor:
        successor.settimeout(30)
        connection, _ = successor.accept()
        with connection:
            connection.recv(1024)
            connection.sendall(bytes([0x20, 2, 0, 0]))  # CONNACK: accepted
            until(lambda: not alerts.status()[0]["problem"])
            alerts.announce(visit(number=2))
            assert b'"id": 2' in (first := connection.recv(4096))
            assert b'"id": 1' not in first


def test_a_command_that_hangs_is_stopped_with_its_children(tmp_path, alerts_for):
    late = tmp_path / "late"
    script = f"({sys.executable} -c 'import time; time.sleep(1)'; touch {late}) & wait"
    alerts = alerts_for(f"alerts.command = {{run = {json.dumps(['sh', '-c', script])}, timeout_s = 0.1}}")
    assert "stopped after" in alerts.test()[0]["problem"]
    time.sleep(1.5)
    assert not late.exists()

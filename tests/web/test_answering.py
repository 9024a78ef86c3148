"""Living with the door on a phone: pairing, answering visits, who is home and the first run, through the service."""

import time
import tomllib
from dataclasses import replace
from datetime import datetime
from functools import cache
from urllib.parse import quote

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from edgegait import Gallery
from edgegait.drawn import ANA, CLEO
from edgegait.service.client import call
from edgegait.settings.page import visit_link
from service import rig
from service.rig import arrival, records, until
from web.site_rig import MARKUP, PHONE, go_to, is_no_wider_than_a_phone, press


@cache
def walks_of(person, day):
    return rig.walks_of(arrival(person.another_day(day), 1.5))


def add_visit(home, person, day, outcome="unsure", **more):
    with Gallery(home / "gallery.db") as gallery:
        return gallery.add_event(outcome=outcome, direction="arriving", walks=walks_of(person, day), **more).id


def answers(*ids):
    visits = (call("event", event=one) for one in ids)
    return ["dismissed" if visit["dismissed"] else visit["label"] for visit in visits]


@pytest.fixture
def door(stage, start):
    """Start the service on an empty path."""
    stage.speed = 1
    return lambda: start("--source", stage.url).ready()


def test_an_alerts_link_leads_a_paired_phone_to_a_labelled_visit_in_two_taps(
    home, enrolled, stage, hooks, start, lasting, open_page, cli
):
    ntfy = f'[alerts.webhook]\nurl = "{hooks.url}/door"\nformat = "ntfy"'
    rig.write_settings(home, f"[retention]\npictures_days = 7\n{ntfy}")
    service = start("--source", stage.url).ready()
    stage.play(arrival(ANA.another_day(5)))
    [(_, headers, _)], [visit] = until(lambda: hooks.posts), (event["id"] for event in service.events())
    link, stage.speed = headers["Click"], 1
    phone = open_page(link, PHONE)
    expect(phone.get_by_text("This browser is not paired")).to_be_visible()

    phone.goto(lasting.invitation["pairing_link"])
    phone.get_by_label("A name for this phone").fill(MARKUP)
    press(phone, "Pair this phone")
    expect(phone.get_by_text("This browser is paired")).to_be_visible()
    assert phone.url == f"{lasting.link}#home"
    lasting.close()
    lasting.start()  # as after a reboot

    phone.goto("data:text/html," + quote(f"<a href='{link}'>An alert</a>"))  # another app
    phone.get_by_role("link").tap()
    picture = phone.get_by_alt_text("The visit's picture")
    assert picture.evaluate("one => one.decode().then(() => one.naturalHeight)") > 100
    phone.get_by_role("button", name="Ana", exact=True).tap()
    expect(phone.get_by_text("Labelled Ana")).to_be_visible()
    assert answers(visit) == ["Ana"]

    phone.goto(visit_link(home, visit + 1))
    expect(phone.get_by_text("The door has no such visit")).to_be_visible()
    go_to(phone, "Settings", "Phones")
    press(phone, "Pair another phone")
    code = np.frombuffer(phone.locator("#invitation-code").screenshot(), np.uint8)
    scanned = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(code, cv2.IMREAD_GRAYSCALE))[0]
    lasting.pair("Tablet", {"pairing_link": scanned})
    expect(phone.get_by_role("heading", name="Tablet")).to_be_visible()
    press(phone, f"Revoke {MARKUP}")
    press(phone, "Revoke")
    expect(phone.get_by_text("This browser is not paired")).to_be_visible()
    assert [one["name"] for one in records(cli("page", "phones", "--json").stdout)] == ["Tablet"]


def test_like_visits_are_one_card_and_each_answer_can_be_undone(home, enrolled, door, ui, open_page):
    courier = [add_visit(home, CLEO, day, "stranger") for day in (1, 2, 3)]
    coat = add_visit(home, ANA, 5, guess="Ana")
    door()
    phone = open_page(ui.link, PHONE)
    go_to(phone, "4 visits want an answer")
    expect(phone.locator("#cards > li")).to_have_count(2)
    guessed, group = (phone.locator("#cards > li", has_text=text) for text in ("Probably Ana", "3 visits"))
    expect(guessed.locator("figure", has_text="Ana").locator("canvas")).to_be_visible()
    assert is_no_wider_than_a_phone(phone)

    def answer(card, *buttons):
        for name in buttons:
            press(card, name)
        expect(card.get_by_role("button", name="Undo")).to_be_visible()
        return answers(coat, *courier)

    apart = group.bounding_box()["y"] - guessed.bounding_box()["y"]
    assert answer(guessed, "Ana") == ["Ana", None, None, None]
    assert group.bounding_box()["y"] - guessed.bounding_box()["y"] == pytest.approx(apart, abs=1)
    assert answer(group, "Not one of us") == ["Ana", *3 * ["dismissed"]]

    for name in ("Undo", "Ben"):
        press(group, name)
    expect(group).to_contain_text("Are you sure?")
    assert answers(*courier) == 3 * [None]
    assert answer(group, "No, go back", "Ben", "Yes, it is Ben") == ["Ana", *3 * ["Ben"]]

    for name in ("Undo", "Someone else"):
        press(group, name)
    phone.get_by_role("dialog").get_by_label("Name").fill(MARKUP)
    press(phone, "Label")
    expect(group).to_contain_text(f"Labelled {MARKUP}.")
    assert {one["name"]: one["walks"] for one in call("people")["people"]} == {"Ana": 5, "Ben": 4, MARKUP: 3}
    phone.reload()
    expect(phone.get_by_text("No visit wants an answer")).to_be_visible()

    for outcome, term in (("unsure", "Unsure because"), ("stranger", "Why")):
        phone.goto(f"{ui.link}#visit/{add_visit(home, CLEO, 1, outcome, reason='nobody is enrolled')}")
        expect(phone.locator("#visit-facts dt")).to_have_text(term)


def test_who_is_home_the_switches_and_the_claims(home, enrolled, door, ui, open_page):
    with Gallery(home / "gallery.db") as gallery:
        gallery.add_claim(time.time(), MARKUP, "no", "nobody of that name is enrolled", None)
    service = door()
    phone = open_page(ui.link, PHONE)
    ana = phone.locator("#presence li", has_text="Ana")
    expect(ana).to_contain_text("Not known")
    for state in ("home", "away"):
        press(phone, f"Ana is {state}")
        expect(ana).to_contain_text(f"{state.title()} since today")
        assert {one["name"]: one["state"] for one in call("home")["people"]} == {"Ana": state, "Ben": "unknown"}

    phone.get_by_label("How long to mute").select_option("4 hours")
    for switch, field, hours in (("Mute alerts", "muted_until", 4), ("Holiday", "away_until", 14 * 24)):
        row = phone.locator("li", has_text=switch).first
        row.get_by_role("switch").tap()
        expect(row).to_contain_text("Until")
        ends = datetime.fromisoformat(service.status()[field]).timestamp()
        assert ends == pytest.approx(time.time() + 3600 * hours, abs=300)
        row.get_by_role("switch").tap()
        expect(row).not_to_contain_text("Until")
        assert service.status()[field] is None

    go_to(phone, "People")
    press(phone, "Add walks back out for Ana")
    press(phone, "Start enrolling")
    expect(phone.locator("#enrol-coach")).to_contain_text("away")
    press(phone, "Stop")

    go_to(phone, "Visits", "Claims")
    expect(phone.locator("#claim-list li")).to_contain_text([MARKUP])
    assert is_no_wider_than_a_phone(phone)
    go_to(phone, "Home")
    expect(ana).to_be_visible()
    service.stop()
    expect(ana).to_be_hidden()


def test_a_moved_camera_is_shown_with_its_way_out(enrolled, stage, start, ui, open_page):
    service = start("--source", stage.url).ready()
    stage.play(arrival(ANA))
    stage.mount = replace(stage.mount, tilt_deg=stage.mount.tilt_deg - 3)
    service.wait_for(lambda status: status["cameras"][0]["moved"], 90)
    phone = open_page(ui.link, PHONE)
    expect(phone.locator("#health")).to_have_text("Camera moved")
    press(phone, "See the view")
    expect(phone.get_by_role("heading", name="Aim the camera")).to_be_visible()
    press(phone, "Keep the new view")
    press(phone, "Keep it")
    expect(phone.locator("#problems")).not_to_contain_text("moved")
    assert not service.status()["cameras"][0]["moved"]


def test_the_first_run_leads_to_pictures_and_a_first_alert(home, hooks, door, ui, open_page):
    def receivers():
        return tomllib.loads((home / "settings.toml").read_text()).get("alerts", {}).get("webhook", [])

    service = door()
    phone = open_page(ui.link, PHONE)
    go_to(phone, "Set up the door")
    for title in ("Aim the camera", "Enrol"):
        expect(phone.get_by_role("heading", name=title, exact=True)).to_be_visible()
        go_to(phone, "Next")

    expect(phone.locator("#pictures-state")).to_contain_text("Off")
    phone.get_by_role("switch", name="Keep a picture of each visit").tap()
    expect(phone.locator("#pictures-state")).to_have_text("On")
    assert service.status()["pictures_days"] == 7
    go_to(phone, "Next")

    topic = phone.get_by_label("Topic").input_value()
    for server, outcome in ((f"http://127.0.0.1:{rig.free_port()}", "nothing was saved"), (hooks.url, "has gone")):
        assert not receivers()
        phone.get_by_label("Server").fill(f"{server}/")
        press(phone, "Turn on alerts and send a test")
        expect(phone.locator("#alerts-outcome")).to_contain_text(outcome)
    assert [(one["url"], one["format"]) for one in receivers()] == [(f"{hooks.url}/{topic}", "ntfy")]
    assert len(hooks.posts) == 1
    go_to(phone, "Finish")
    expect(phone.get_by_role("switch", name="Mute alerts")).to_be_visible()

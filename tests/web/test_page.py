"""The page in a real browser against the real service. What it changes is checked through the command line."""

import re
import signal
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from edgegait import Gallery
from edgegait.drawn import ANA, BEN, CLEO, WANDER, Walker
from service import rig
from service.rig import UP_THE_PATH, arrival, records, until
from web.site_rig import DESKTOP, MARKUP, PHONE, go_to, is_no_wider_than_a_phone, press


def wait_for_picture(page):
    expect(page.locator("#no-picture")).to_be_hidden()


def on_picture(page, x, y):
    box = page.locator("#frame").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag_finger(page, start, end):
    touch = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", np.linspace(start, end, 4)[1:])):
        for x, y in (on_picture(page, *point) for point in points):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def tab_to(page, name):
    """Reach a control with the Tab key alone."""
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("(document.activeElement.ariaLabel ?? document.activeElement.textContent)") == name:
            return
    pytest.fail(f"Tab never reaches {name}")


def type_keys(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved_zones(page, cli):
    expect(page.locator("#zones-outcome")).to_have_text("Saved, and in use.")
    return records(cli("preview", "--json").stdout)[0]["zones"]


def people(cli):
    return {person["name"]: person["walks"] for person in records(cli("list", "--json").stdout)}


def close_to(points):
    return pytest.approx(np.array(points), abs=0.01)


def test_zones_are_drawn_by_mouse_finger_and_keyboard(home, stage, start, ui, open_page, cli):
    rig.write_settings(home, "# Our front door\nrotation = 0  # it hangs upright\n")
    start("--source", stage.url).ready()

    page = open_page(ui.link + "#zones", DESKTOP)
    press(page, "Watch an area")
    triangle = [(0.5, 0.1), (0.9, 0.9), (0.1, 0.9)]
    for corner in [*triangle, triangle[0]]:
        page.mouse.click(*on_picture(page, *corner))
    assert saved_zones(page, cli)["watch"] == close_to([triangle])
    page.mouse.move(*on_picture(page, 0.5, 0.1))
    page.mouse.down()
    page.mouse.move(*on_picture(page, 0.4, 0.2), steps=3)
    page.mouse.up()
    assert saved_zones(page, cli)["watch"] == close_to([[(0.4, 0.2), *triangle[1:]]])

    tab_to(page, "Mark the door")
    type_keys(page, "Enter ArrowRight ArrowRight ArrowDown Enter")
    assert saved_zones(page, cli)["door"] == close_to((0.55, 0.525))
    tab_to(page, "Door mark")
    type_keys(page, "ArrowDown ArrowDown")
    assert saved_zones(page, cli)["door"] == close_to((0.55, 0.575))
    tab_to(page, "Remove watched zone 1")
    type_keys(page, "Enter")
    assert saved_zones(page, cli)["watch"] == []
    press(page, "Undo the last change")
    assert len(saved_zones(page, cli)["watch"]) == 1
    page.close()

    phone = open_page(ui.link + "#zones", PHONE)
    press(phone, "Ignore an area")
    drag_finger(phone, (0.01, 0.02), (0.3, 0.6))
    zones = saved_zones(phone, cli)
    assert zones["ignore"] == close_to([[(0, 0), (0.3, 0), (0.3, 0.6), (0, 0.6)]])
    assert len(zones["watch"]) == 1
    text = (home / "settings.toml").read_text()
    assert text.startswith("# Our front door\nrotation = 0  # it hangs upright\n")
    assert tomllib.loads(text)["zones"] == zones

    (home / "settings.toml").write_text(text + "[broken")
    press(phone, "Remove ignored zone 1")
    expect(phone.locator("#zones-outcome")).to_contain_text("not saved")
    expect(phone.get_by_role("button", name="Remove ignored zone 1")).to_be_visible()
    assert (home / "settings.toml").read_text() == text + "[broken"
    (home / "settings.toml").write_text("rotaton = 0")
    expect(phone.locator("#problems")).to_have_text(re.compile(r"did you mean 'rotation'\?$"))


def test_enrolment_is_coached_and_outlasts_a_dropped_connection(stage, start, ui, open_page, cli):
    stage.speed = 1.5  # any faster, and two walks overlap by the clock, so they are two people's
    start("--source", stage.url).ready()
    page = open_page(ui.link, PHONE)
    go_to(page, "People", "Enrol")
    page.get_by_label("Name").first.fill(MARKUP)
    page.get_by_role("spinbutton", name="Walks").fill("2")
    press(page, "Start enrolling")
    coach = page.locator("#enrol-coach")
    expect(coach).to_contain_text("Walk up to the door")
    stage.play(arrival(ANA, route=[(0, 2.7), (0, 0.2)]))
    expect(coach).to_contain_text("Feet cut off: start further back")

    page.context.set_offline(True)
    expect(page.locator("#health")).to_have_text("Not connected")
    stage.play(arrival(ANA, 1.2))
    page.context.set_offline(False)
    expect(coach).to_contain_text("1 of 2 good")
    assert people(cli) == {}
    stage.play(arrival(ANA.another_day(1), 1.2))
    expect(page.locator("#enrol-outcome")).to_have_text(f"That is enough. {MARKUP} is enrolled with 2 walks.")
    assert people(cli) == {MARKUP: 2}

    for give_up in (lambda: press(page, "Stop"), lambda: page.goto("about:blank")):
        page.get_by_label("Name").first.fill("Ben")
        press(page, "Start enrolling")
        expect(page.locator("#enrol-running")).to_be_visible()  # the count alone may be left from the last time
        expect(page.locator("#enrol-count")).to_have_text("Ben: 0 of 2 walks")
        give_up()
        until(lambda: not ui.ask("job")["result"]["running"])
        expect(page.locator("#enrol-running")).to_be_hidden()
        assert people(cli) == {MARKUP: 2}


def test_closing_the_page_as_an_enrolment_starts_stops_it(stage, start, ui, open_page):
    service = start("--source", stage.url).ready()
    page = open_page(ui.link + "#enrol", PHONE)
    page.get_by_label("Name").first.fill("Ana")
    service.process.send_signal(signal.SIGSTOP)  # so that the page goes before its start is answered
    try:
        press(page, "Start enrolling")
        until(lambda: ui.ask("job")["result"])
        page.goto("about:blank")
        assert until(lambda: ui.ask("job")["result"].get("code")) == "cancelled"
    finally:
        service.process.send_signal(signal.SIGCONT)


def test_a_lookalike_or_a_doubtful_walk_is_enrolled_only_if_the_owner_insists(
    enrolled, stage, start, ui, open_page, cli
):
    def walk(begin, walker, outcome):
        page.get_by_role("button", name=begin).click()
        expect(page.locator("#enrol-coach")).to_be_visible()
        stage.play(arrival(walker, 1.2))
        expect(page.locator("#enrol-outcome")).to_contain_text(outcome)

    start("--source", stage.url).ready()
    page = open_page(ui.link + "#enrol", DESKTOP)
    page.get_by_role("spinbutton", name="Walks").fill("1")
    page.get_by_label("Name").first.fill("Ben")
    walk("Start enrolling", CLEO, "Nobody was enrolled: that seems to be a different person")
    assert people(cli) == {"Ana": 4, "Ben": 4}
    press(page, "It was Ben each time: enrol anyway")
    expect(page.locator("#enrol-outcome")).to_contain_text("Ben is enrolled with 5 walks")

    page.get_by_label("Name").first.fill("Anna")
    walk("Start enrolling", ANA, "Nobody was enrolled: Anna looks like Ana")
    assert people(cli) == {"Ana": 4, "Ben": 5}
    walk("anyway", ANA, "unsure of both")
    assert people(cli)["Anna"] == 1


def test_a_visit_is_labelled_and_people_are_tidied(enrolled, stage, start, ui, open_page, cli):
    start("--source", stage.url).ready()
    page = open_page(ui.link + "#visits", PHONE)
    expect(page.locator("#no-visits")).to_be_visible()
    stage.play(arrival(CLEO))
    film, frames = page.locator("#visit-list canvas"), set()
    until(lambda: frames.add(film.evaluate("canvas => canvas.toDataURL()")) or len(frames) > 3)

    [visit] = records(cli("events", "--json").stdout)
    page.locator("#visit-list a").press("Enter")
    page.wait_for_url(f"**#visit/{visit['id']}")
    expect(page.locator("#visit-card")).to_contain_text("Someone else")
    tab_to(page, "Someone else")
    type_keys(page, "Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_be_visible()
    dialog.get_by_label("Name").press_sequentially("Cleo\n")
    expect(page.locator("#visit-card")).to_contain_text("Labelled Cleo")
    assert records(cli("events", "--json").stdout)[0]["label"] == "Cleo"

    go_to(page, "People")
    press(page, "Rename Cleo")
    page.keyboard.type("ana\n")
    expect(dialog).to_contain_text("Ana is already enrolled")
    dialog.get_by_label("Name").fill(MARKUP)
    press(page, "Rename")
    expect(page.get_by_role("heading", name=MARKUP, exact=True)).to_be_visible()
    assert page.locator("main b, main img[src=x]").count() == 0

    press(page, "Forget Ana")
    type_keys(page, "Enter")  # which must not be the key that erases
    expect(dialog).to_be_hidden()
    page.get_by_role("button", name=re.compile(r"Remove walk \d+ of Ana$")).first.click()
    press(page, "Remove")
    press(page, "Forget Ben")
    press(page, "Forget")
    expect(page.get_by_role("heading", name="Ben", exact=True)).to_be_hidden()
    assert people(cli) == {MARKUP: 1, "Ana": 3}
    assert is_no_wider_than_a_phone(page)


def test_older_visits_and_a_second_camera_can_be_reached(home, keep, stage, start, ui, open_page, cli):
    rig.write_settings(
        home, f'source = "{stage.url}"\n[cameras.side]\nsource = "{keep(rig.Stage()).url}"\nrotation = 90'
    )
    with Gallery(home / "gallery.db") as gallery:
        for outcome in ["stranger"] + 29 * ["unsure"]:
            gallery.add_event(outcome=outcome, direction="arriving")
    start().ready()
    page = open_page(ui.link + "#visits", DESKTOP)
    visits = page.locator("#visit-list li")
    expect(visits).to_have_count(24)
    press(page, "Older")
    expect(visits).to_have_count(6)
    expect(visits.last).to_contain_text("A stranger")
    page.get_by_label("Which visits").select_option("Strangers")
    expect(visits).to_have_count(1)

    go_to(page, "Camera", "Zones")
    page.get_by_role("combobox", name="Camera").select_option("side")
    press(page, "Mark the door")
    page.mouse.click(*on_picture(page, 0.2, 0.9))
    assert saved_zones(page, cli)["door"] is None
    assert records(cli("preview", "--json", "--camera", "side").stdout)[0]["zones"]["door"] == close_to((0.2, 0.9))


def test_calibration_by_points_and_by_walking(tmp_path, stage, start, ui, open_page, cli):
    def camera_height():
        expect(page.locator("#calibrate-outcome")).to_contain_text("Calibrated.")
        return records(cli("calibrate", "show", "--json", cwd=tmp_path).stdout)[0]["height_m"]

    start("--source", stage.url).ready()
    page = open_page(ui.link + "#calibrate", DESKTOP)
    wait_for_picture(page)
    page.get_by_label("By points").check()
    for number, (across, along) in enumerate([(-1, 3), (1, 3), (2, 7), (-2, 7), (0, 5)], 1):
        page.mouse.click(*on_picture(page, *(stage.mount.project((across, along, 0)) + 0.5) / stage.mount.size))
        page.get_by_label(f"Point {number}, across").fill(f"{across},0")
        page.get_by_label(f"Point {number}, along").fill(f"{100 * along} cm" if number > 1 else "near")
    press(page, "Calibrate from these points")
    expect(page.locator("#calibrate-outcome")).to_contain_text("'near' is not a length")
    page.get_by_label("Point 1, along").fill("3")
    press(page, "Calibrate from these points")
    by_points = camera_height()
    assert by_points == pytest.approx(stage.mount.height_m, abs=0.05)
    expect(page.locator("#grid .figure")).to_be_visible()

    page.get_by_label("By walking").check()
    page.get_by_label("The walker's height").fill(f"{100 * BEN.height_m:.0f}")
    press(page, "Start walking")
    expect(page.locator("#calibrate-coach")).to_contain_text("Walk about")
    stage.play(Walker(BEN, WANDER, start=1), wait=False)
    stage.play(arrival(BEN, 1.2), wait=False)
    assert by_points != camera_height() == pytest.approx(stage.mount.height_m, abs=0.12)


def test_the_live_view_waits_for_the_service_and_advises_on_the_mount(stage, start, ui, open_page):
    stage.mount = replace(stage.mount, tilt_deg=52)
    page = open_page(ui.link + "#live", PHONE)
    banner = page.locator("#problems")
    expect(banner).to_contain_text("The service is not running")
    service = start("--source", stage.url).ready()
    wait_for_picture(page)
    assert page.locator("#picture").evaluate("picture => picture.decode().then(() => picture.naturalWidth)") == 480
    service.stop()
    expect(banner).to_contain_text("The service is not running")
    expect(page.locator("#no-picture")).to_be_visible()

    start("--source", stage.url).ready()
    wait_for_picture(page)
    expect(banner).to_be_hidden()
    for _ in range(3):
        stage.play(arrival(ANA, 0.8, [(0, 3.5), (0, 0.2)]))
    expect(page.locator("#advice")).to_contain_text("Heads are cut off before two strides: tilt the camera up")
    ui.close()
    expect(banner).to_contain_text("open its new link")


def test_aiming_ends_with_word_that_the_aim_is_good(stage, start, ui, open_page):
    stage.speed = 1.5
    start("--source", stage.url).ready()
    page = open_page(ui.link + "#live", PHONE)
    for route, words in (
        ([(0, 2.7), (0, 0.2)], "That was no usable walk"),
        (UP_THE_PATH, "That was a usable walk"),
        (UP_THE_PATH, "The aim is good: the last 2 visits"),
    ):
        stage.play(arrival(ANA, 1.2, route))
        expect(page.locator("#advice")).to_contain_text(words)

"""People as they really come to a door. Drawn scenes prove tracking, not recognition."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edgegait.drawn import ANA, BEN, CLEO, DEPARTURE, Mount, Person, Scene, Wait, Walker
from edgegait.drawn.disturbances import draw_animal, draw_car
from edgegait.drawn.effects import stroke
from edgegait.errors import Flaw
from edgegait.types.camera import Zones
from tracking.filming import PORCH, UP_THE_PATH, watch

ACROSS = ((-4.5, 4.0), (4.5, 4.0))


def filmed(*walkers, mount=PORCH, **options):
    return Scene(walkers, mount, **options).frames()


def flaws(seen):
    return [rejection.flaw for visit in seen.visits for rejection in visit.rejections]


def carrying(walker, draw):
    """`draw` gets the frame, the walker's feet as shares of the picture, their height as a share, and the time."""

    def change(frame, seconds):
        if walker.start <= seconds <= walker.end:
            head, feet = PORCH.project(np.r_[walker.heads(seconds), walker.places(seconds)]) / PORCH.size
            draw(frame, *feet, feet[1] - head[1], seconds)
        return frame

    return change


@pytest.mark.parametrize(
    ("height_m", "tilt_deg", "fov_deg", "path_m"),
    [(2.1, 18, 66, 5), (2.5, 32, 66, 5), (2.1, 28, 102, 3), (2.5, 38, 102, 3), (2.5, 30, 90, 4), (1.4, 5, 102, 5)],
)
def test_an_arrival_is_one_walk_answered_before_the_door(height_m, tilt_deg, fov_deg, path_m):
    walker = Walker(CLEO, ((0.3, path_m), (0, 0.2)))
    seen = watch(filmed(walker, mount=Mount((480, 360), height_m, tilt_deg, fov_deg), shadow=0.3))
    assert [walk.direction for walk in seen.walks] == ["arriving"]
    assert [(visit.direction, visit.ending, visit.rejections) for visit in seen.visits] == [
        ("arriving", "reached the door", ())
    ]
    assert seen.answered[0] <= walker.end + 0.3  # the steepest camera sees the feet right up to the door


@pytest.mark.parametrize("mount", [PORCH, Mount((480, 360))])
@pytest.mark.parametrize(
    ("route", "direction"),
    [
        (UP_THE_PATH[::-1], "leaving"),
        (((0, 0.2), (0, 1.3), Wait(2), (0, 7)), "leaving"),
        (((0, 0.2), (0, 2.6), (4, 3)), "leaving"),
        (((0, 0.2), (-4, 7)), "leaving"),
        (((0, 2.7), (0, 0.2)), "arriving"),
        (((-4, 4), (-0.3, 3.5), (0, 0.2)), "arriving"),
    ],
)
def test_a_departure_is_told_from_an_arrival(route, direction, mount):
    seen = watch(filmed(Walker(BEN, route), mount=mount))
    assert [visit.direction for visit in seen.visits] == [direction]


def test_the_door_can_be_at_the_side():
    zones = Zones(door=(1.0, 0.5))
    directions = [
        watch(filmed(Walker(ANA, route)), zones=zones).visits[0].direction for route in (ACROSS, ACROSS[::-1])
    ]
    assert directions == ["arriving", "leaving"]


def test_turning_round_makes_a_second_walk_of_the_same_visit():
    seen = watch(filmed(Walker(ANA, ((-4.5, 4.0), (2.0, 4.0), (-4.5, 4.4)))))
    assert [len(visit.walks) for visit in seen.visits] == [2]


def test_a_wait_of_two_minutes_is_one_visit_and_leaves_no_ghost():
    walker = Walker(BEN, ((0.4, 6), (0, 2), Wait(120), (0.4, 6.5)))
    mount, present, masks = replace(PORCH, size=(240, 180)), [], {}

    def each(tracker, seconds):
        present.append(len(tracker.people) if 6 < seconds < 125 else 1)
        if abs(seconds - 124) < 0.01 or seconds > walker.end + 0.5:
            masks[seconds > walker.end] = tracker.mask

    seen = watch(filmed(walker, mount=mount, fps=10), each=each)
    assert [[walk.direction for walk in visit.walks] for visit in seen.visits] == [["arriving", "leaving"]]
    assert set(present) == {1}
    assert masks[False].sum() > 255 * 800
    assert not masks[True].any()
    assert seen.answered[0] < seen.walks[0].end + 1


@pytest.mark.parametrize("thing", ["parcel", "car"])
def test_what_is_left_becomes_background(thing):
    def change(frame, seconds):
        if thing == "car":
            draw_car(frame, min(0.3 * seconds - 0.8, 0.5), 0.5, 0.18)
        elif seconds > 3:
            cv2.rectangle(frame, (200, 250), (260, 300), (60, 110, 160), -1)
        return frame

    areas = []
    seen = watch(filmed(seconds=9), change, lambda tracker, _: areas.append(np.count_nonzero(tracker.mask)))
    assert max(areas) > 2000
    assert areas[-1] == 0
    assert not seen.visits


@pytest.mark.parametrize(
    ("route", "mount"),
    [
        (((-1.5, 4), (4.5, 4)), PORCH),
        (UP_THE_PATH, PORCH),
        (((0.1, 7), (0, 0.5), (1.5, 0.3)), Mount((480, 360), 1.4, 6, 70)),
        (((0, 4), Wait(1.5), (4.5, 4)), PORCH),
    ],
)
def test_a_clip_that_opens_on_someone_loses_no_walk(route, mount):
    seen = watch(filmed(Walker(ANA, route, start=0), mount=mount))
    assert (len(seen.visits), len(seen.walks)) == (1, 1)
    assert seen.walks[0].end - seen.walks[0].start > 1.5


@pytest.mark.parametrize(("stride_m", "cadence"), [(0.3, 60), (0.5, 80), (2.2, 160)])
def test_creeping_shuffling_and_running_are_visits(stride_m, cadence):
    walker = Walker(replace(ANA, stride_m=stride_m, cadence=cadence), ((0.3, 5), (0, 0.3)))
    seen = watch(filmed(walker, mount=replace(PORCH, size=(320, 240)), fps=8))
    assert [visit.direction for visit in seen.visits] == ["arriving"]


def test_a_small_child_is_a_person():
    child = replace(ANA, height_m=0.95, stride_m=0.7, cadence=150, head=1.4, legs=0.9, build=1.15)
    assert len(watch(filmed(Walker(child, ((0.3, 4), (0, 0.2))))).walks) == 1


def test_someone_who_fills_the_picture_is_a_visit_not_a_change_of_light():
    walker = Walker(BEN, ((0.1, 5), (0, 0.5), Wait(5)))
    covered = []
    seen = watch(
        filmed(walker, mount=Mount((480, 360), 1.4, 5, 66), seconds=walker.end - 0.2),
        each=lambda tracker, _: covered.append((tracker.mask > 0).mean()),
    )
    assert len(seen.visits) == 1
    assert covered[-1] > 0.5


@pytest.mark.parametrize("person", [ANA, BEN, Person.random(22), Person.random(23)])
def test_someone_who_steps_out_in_front_of_a_doorbell_camera_is_not_learnt_as_light(person):
    seen = watch(filmed(Walker(person, DEPARTURE), mount=Mount((480, 360), 1.3, 3, 75)))
    assert [(visit.direction, len(visit.walks)) for visit in seen.visits] == [("leaving", 1)]


def pram(frame, x, y, stature, seconds):
    stroke(
        frame,
        (x + 0.2 * stature, y - 0.33 * stature),
        (x + 0.45 * stature, y - 0.33 * stature),
        (90, 40, 30),
        0.35 * stature,
    )
    stroke(frame, (x, y - 0.55 * stature), (x + 0.45 * stature, y - 0.08 * stature), (20, 20, 20), 0.05 * stature)
    stroke(
        frame,
        (x + 0.3 * stature, y - 0.3 * stature),
        (x + 0.15 * stature, y - 0.08 * stature),
        (20, 20, 20),
        0.05 * stature,
    )


def umbrella(frame, x, y, stature, seconds):
    centre = round(x * frame.shape[1]), round((y - 0.95 * stature) * frame.shape[0])
    axes = round(0.3 * stature * frame.shape[0]), round(0.18 * stature * frame.shape[0])
    cv2.ellipse(frame, centre, axes, 0, 180, 360, (30, 30, 30), -1)


def dog_at_heel(frame, x, y, stature, seconds):
    draw_animal(frame, x + 0.2 * stature, y, 0.38 * stature, seconds)


def parcel(frame, x, y, stature, seconds):
    stroke(
        frame,
        (x + 0.08 * stature, y - 0.62 * stature),
        (x + 0.22 * stature, y - 0.62 * stature),
        (60, 110, 160),
        0.3 * stature,
    )


@pytest.mark.parametrize("thing", [pram, umbrella, dog_at_heel, parcel])
def test_a_bulky_thing_spoils_the_walk_but_not_the_visit(thing):
    walker = Walker(CLEO, ACROSS)
    seen = watch(filmed(walker), carrying(walker, thing))
    assert (len(seen.visits), seen.walks, flaws(seen)) == (1, [], [Flaw.ENCUMBERED])


@pytest.mark.parametrize("route", [ACROSS, UP_THE_PATH])
def test_a_coat_and_a_bag_spoil_nothing(route):
    seen = watch(filmed(Walker(replace(BEN, coat=1.0, bag="left"), route)))
    assert (len(seen.walks), flaws(seen)) == (1, [])


def whose(walk, walkers, mount=PORCH):
    """For each frame, the walker whose head and feet are nearest."""
    misses = [
        np.linalg.norm(mount.project(walker.places(walk.times)) - walk.feet, axis=1)
        + np.linalg.norm(mount.project(walker.heads(walk.times)) - walk.heads, axis=1)
        for walker in walkers
    ]
    assert (np.min(misses, axis=0) < 0.3 * walk.silhouettes.boxes[:, 3]).all()
    return set(np.argmin(misses, axis=0).tolist())


@pytest.mark.parametrize(
    "routes",
    [
        (ACROSS, ((4.5, 4.8), (-4.5, 4.8))),
        (((0.3, 7.5), (0, 0.2)), ((-3.5, 5.0), (4.5, 5.0))),
        (((-2.5, 6.5), (1.5, 1.5), (3, 1)), ((2.5, 7), (-1.5, 2), (-3, 1.5))),
    ],
)
def test_people_who_cross_keep_their_own_walks(routes):
    walkers = Walker(ANA, routes[0]), Walker(BEN, routes[1])
    seen = watch(filmed(*walkers))
    assert sorted(sorted(whose(walk, walkers)) for walk in seen.walks) == [[0], [1]]
    assert len(seen.visits) == 2


def test_one_behind_another_under_a_steep_camera_never_make_one_walk():
    mount = Mount((480, 360), 5, 35, 66)
    walkers = Walker(ANA, ((0, 9), (0, 3))), Walker(replace(CLEO, cadence=80), ((0, 10.5), (0, 5)))
    seen = watch(filmed(*walkers, mount=mount))
    assert seen.walks
    assert all(len(whose(walk, walkers, mount)) == 1 for walk in seen.walks)


def test_two_abreast_are_a_visit_and_never_one_walk():
    twin = replace(CLEO, stride_m=ANA.stride_m, cadence=ANA.cadence)
    seen = watch(filmed(Walker(ANA, ((-0.2, 6), (-0.2, 0.2))), Walker(twin, ((0.2, 6.1), (0.2, 0.3)))))
    assert seen.visits
    assert not seen.walks


def test_a_passer_by_in_an_ignored_zone_is_no_visit():
    zones = Zones(ignore=(((0, 0), (1, 0), (1, 0.52), (0, 0.52)),))
    pavement = Walker(BEN, ((-7, 6.5), (7, 6.5)))
    assert watch(filmed(pavement)).visits
    assert not watch(filmed(pavement), zones=zones).visits
    assert len(watch(filmed(Walker(ANA, UP_THE_PATH)), zones=zones).walks) == 1


@pytest.mark.parametrize(
    ("route", "mount", "flaw"),
    [
        (((-2.5, 2), (2.5, 2)), Mount((480, 360), 1.6, 5, 66), Flaw.FEET_CUT_OFF),
        (((-3, 3), (3, 3)), Mount((480, 360), 2.1, 38, 66), Flaw.HEAD_CUT_OFF),
        (((-4, 9), (4, 9)), Mount((240, 180), 2.3, 15, 80), Flaw.TOO_SMALL),
        (((-0.4, 4), (0.4, 4)), PORCH, Flaw.TOO_SHORT),
    ],
)
def test_an_unusable_walk_says_why(route, mount, flaw):
    seen = watch(filmed(Walker(ANA, route), mount=mount))
    assert (seen.walks, flaws(seen)) == ([], [flaw])


def test_a_stay_of_over_ten_minutes_ends_once():
    scene = Scene([Walker(BEN, ((0.4, 5), (0, 2), Wait(9)))], replace(PORCH, size=(240, 180)), 8, seconds=8)
    frames = list(scene.frames())
    standing = ((frames[-1 - number % 4][0], 8 + number / 2) for number in range(1260))
    assert [visit.ending for visit in watch([*frames, *standing]).visits] == ["stayed"]

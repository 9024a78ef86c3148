"""What real cameras do that a plain drawn scene does not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edgegait import Tracker, Yuv420
from edgegait.drawn import ANA, BEN, CLEO, Mount, Scene, Wait, Walker, disturbances, things
from edgegait.drawn.effects import blurred, warped
from edgegait.errors import Flaw
from tracking.filming import PORCH, UP_THE_PATH, watch

SMALL = replace(PORCH, size=(320, 240))
ACROSS = ((-4.5, 4.0), (4.5, 4.0))
ARRIVAL = Scene([Walker(ANA, UP_THE_PATH, 1.5)], SMALL)


def told(seen):
    return [(visit.direction, len(visit.walks)) for visit in seen.visits]


def flaws(seen):
    return {rejection.flaw for visit in seen.visits for rejection in visit.rejections}


def test_automatic_exposure_leaves_no_ghost_to_swallow_the_next_visitor():
    route = ((0.3, 5), (0, 1.4), Wait(8), (3, 1.6))
    walkers = [Walker(person, route, 1.5 + 19 * number) for number, person in enumerate((BEN, ANA, BEN))]
    leftovers = []

    def each(tracker, seconds):
        if any(1.5 < seconds - walker.end < 2 for walker in walkers):
            leftovers.append(tracker.mask.any())

    scene = Scene(walkers, SMALL, fps=10, seconds=walkers[-1].end + 2)
    seen = watch(scene.frames(), disturbances.automatic_exposure, each)
    assert len(seen.visits) == len(walkers)
    assert all(visit.last_seen < walker.end + 1 for visit, walker in zip(seen.visits, walkers, strict=True))
    assert leftovers
    assert not any(leftovers)


@pytest.mark.parametrize(
    ("mount", "route", "change"),
    [
        (Mount((320, 240), 1.5, 0, 66), ((-1.5, 1.1), (1.5, 1.1)), None),
        (Mount((320, 240), 3.2, 65, 90), ((0.2, 5), (0, -0.8)), None),
        (SMALL, UP_THE_PATH, lambda frame, _: frame // 5),
        (SMALL, UP_THE_PATH, lambda frame, _: blurred(frame, 2.5)),
    ],
    ids=["waist up", "from above", "dark", "smeared"],
)
def test_someone_who_may_give_no_walk_is_a_visit(mount, route, change):
    seen = watch(Scene([Walker(CLEO, route)], mount).frames(), change or (lambda frame, _: frame))
    assert len(seen.visits) == 1


def test_a_camera_that_wakes_halfway_through_an_approach_sees_one_visit():
    scene = Scene([Walker(ANA, ((0.4, 9), (0, 2.2), Wait(12)), 1)], Mount((480, 360)), seconds=17)
    assert len(watch((frame, seconds) for frame, seconds in scene.frames() if seconds >= 3).visits) == 1


@pytest.mark.parametrize("rows", [4, 40])
def test_dead_rows_along_the_bottom_do_not_hide_that_feet_are_cut_off(rows):
    bar = np.full((rows, SMALL.size[0], 3), (0, 135, 0), np.uint8)
    (whole,) = watch(ARRIVAL.frames()).walks
    seen = watch(ARRIVAL.frames(), lambda frame, _: np.vstack([frame, bar]))
    assert [(visit.direction, visit.ending) for visit in seen.visits] == [("arriving", "reached the door")]
    assert [walk.end for walk in seen.walks] == [pytest.approx(whole.end, abs=0.15)]


def test_a_step_back_does_not_make_a_departure_an_arrival():
    route = ((0, 1.5), (0.3, 6.5), Wait(2), (0.3, 5.3), Wait(2), (5, 6))
    assert [visit.direction for visit in watch(Scene([Walker(BEN, route)], PORCH).frames()).visits] == ["leaving"]


def test_a_pause_at_the_gate_leaves_the_walk_up_as_a_walk_of_its_own():
    walker = Walker(CLEO, ((-5, 7.5), (0.3, 7.5), Wait(1.5), (0, 0.2)), 1.5)
    (visit,) = watch(Scene([walker], Mount((480, 360))).frames()).visits
    assert visit.direction == visit.walks[-1].direction == "arriving"
    assert np.ptp(visit.walks[-1].feet[:, 0]) < 40


def test_legs_behind_a_hedge_are_not_feet():
    scene = Scene([Walker(BEN, ACROSS)], PORCH)
    waist = round(PORCH.project([0, 4, 0.7])[1])

    def hedge(frame, _):
        frame[waist : waist + 70] = scene.background[waist : waist + 70] * (0.3, 0.6, 0.3)
        return frame

    seen = watch(scene.frames(), hedge)
    assert (told(seen), flaws(seen)) == ([("passing", 0)], {Flaw.LEGS_HIDDEN})


@pytest.mark.parametrize("has_bicycle", [False, True])
def test_someone_on_wheels_gives_no_walk(has_bicycle):
    still = Scene([Walker(BEN, ((0, 4), Wait(9)), 0)], PORCH, seconds=1, noise=0)
    rider, cover = next(still.frames())[0], still.masks()[0]
    bicycle = things.bicycle(np.random.default_rng(0))
    head, feet = PORCH.project([[0, 4, BEN.height_m], [0, 4, 0]]) / PORCH.size

    def ride(frame, seconds):
        shift = [[1, 0, round(110 * seconds) - 500], [0, 1, 0]]
        if has_bicycle:
            things.paint(frame, bicycle, feet[0] + shift[0][2] / 480, feet[1], feet[1] - head[1], (30, 30, 30))
        return cv2.copyTo(warped(rider, shift), warped(cover, shift), frame)

    seen = watch(Scene(mount=PORCH, seconds=8).frames(), ride)
    assert not seen.walks


def test_damaged_frames_give_a_visit_but_no_walk():
    def damage(frame, seconds):
        planes = cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420)
        return Yuv420(planes[:240], *planes[240:].reshape(2, 120, 160), damaged=seconds > 1.2)

    seen = watch(ARRIVAL.frames(), damage)
    assert (told(seen), flaws(seen)) == ([("arriving", 0)], {Flaw.DAMAGED})


def test_it_is_idle_only_while_nobody_is_in_view():
    idle = {}
    scene = replace(ARRIVAL, seconds=ARRIVAL.walkers[0].end + 1.5)
    watch(scene.frames(), each=lambda tracker, seconds: idle.update({seconds: tracker.idle}))
    assert [idle[scene.times[frame]] for frame in (1, 20, 25, 60, -1)] == [False, True, False, False, True]


@pytest.mark.parametrize(
    ("change", "has_moved"),
    [
        (lambda frame, _: frame, False),
        (disturbances.shake, False),
        (disturbances.automatic_exposure, False),
        (lambda frame, seconds: np.roll(frame, round(8 * seconds), axis=1), True),
        (lambda frame, seconds: np.roll(frame, round(40 * seconds), axis=1), True),
    ],
)
def test_the_camera_is_said_to_have_moved_only_if_it_did(change, has_moved):
    tracker = Tracker()
    for frame, seconds in Scene([Walker(BEN, ((-1.5, 1.1), (1.5, 1.1)))], Mount((320, 240), 1.5, 5, 66)).frames():
        tracker.push(change(frame, seconds), seconds)
    assert tracker.camera_moved == has_moved

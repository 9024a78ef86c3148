"""The Tracker's edge: what it takes, what it refuses, and what it tells about the picture."""

import contextlib
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from edgegait import Camera, Tracker, UnusableWalk, Walk, Yuv420
from edgegait._core import networks
from edgegait._core import tracking as core
from edgegait.drawn import ANA, Scene, Walker, precut
from edgegait.errors import Flaw
from edgegait.tracking.networks import new_pipeline
from tracking.filming import PORCH, UP_THE_PATH, watch

SCENE = Scene([Walker(ANA, UP_THE_PATH, start=1.2)], replace(PORCH, size=(320, 240)), shadow=0.3)
GREY = np.full((120, 160), 90, np.uint8)


@cache
def film():
    return list(SCENE.frames())


def padded_yuv(frame, _):
    packed = cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420)
    planes = packed[:240], *packed[240:].reshape(2, 120, 160)
    return Yuv420(*(np.pad(plane, ((0, 0), (0, 13)))[:, :-13] for plane in planes))


@pytest.mark.parametrize(
    ("change", "rotation"),
    [
        (padded_yuv, 0),
        (lambda frame, _: np.asfortranarray(frame), 0),
        (lambda frame, _: frame[::-1].copy()[::-1], 0),
        *((lambda frame, _, turns=turns: np.rot90(frame, turns), 90 * turns) for turns in (1, 2, 3)),
    ],
)
def test_every_layout_gives_the_same_walk(change, rotation):
    (expected,) = watch(film()).walks
    (walk,) = watch(film(), change, camera=Camera(rotation=rotation)).walks
    assert walk.frame_size == (320, 240)
    assert abs(walk.end - expected.end) < 0.15
    assert np.median(abs(walk.heads[:20] - expected.heads[:20])) < 1


@pytest.mark.parametrize("change", [lambda frame, _: frame, lambda frame, _: cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)])
def test_the_mask_is_the_person_without_their_shadow(change):
    masks = []
    watch(film(), change, lambda tracker, _: masks.append(tracker.mask > 0))
    found, truth = np.array(masks)[25:65], SCENE.masks()[25:65] > 0
    assert (found & truth).sum() / (found | truth).sum() > 0.85


def test_the_mask_shows_a_newcomer_in_their_first_frame():
    tracker, frame = Tracker(), GREY.copy()
    for number in range(53):
        tracker.push(frame, number / 25)
    assert not tracker.mask.any()
    frame[30:90, 60:80] = 20
    tracker.push(frame, 53 / 25)
    assert np.count_nonzero((tracker.mask > 0) != (frame == 20)) < 0.15 * 60 * 20


def test_it_keeps_no_reference_to_a_frame():
    buffer = np.empty_like(film()[0][0])

    def reused(frame, _):
        buffer[:] = frame
        return buffer

    assert np.array_equal(watch(film(), reused).walks[0].silhouettes.bits, watch(film()).walks[0].silhouettes.bits)


@pytest.mark.parametrize(
    "later", [lambda frame, seconds: (frame, seconds), lambda frame, seconds: (frame[:, 20:], 99 + seconds)]
)
def test_a_new_size_or_clock_starts_afresh_and_loses_nothing(later):
    seen = watch([*film()[:60], *(later(*frame) for frame in film())])
    assert [visit.ending for visit in seen.visits] == ["input ended", "reached the door"]
    assert len(seen.walks) == 2


def test_a_repeated_time_is_passed_over():
    assert len(watch(frame for frame in film() for _ in range(2)).walks) == 1


@pytest.mark.parametrize(
    ("change", "blindness"),
    [
        (lambda frame, seconds: frame, None),
        (lambda frame, seconds: frame // 24, "too dark"),
        (lambda frame, seconds: cv2.blur(frame, (75, 75)) + np.uint8(seconds * 7 % 3), "covered"),
        (lambda frame, seconds: SCENE.background + np.uint8(seconds % 2 < 1), "frozen"),
    ],
)
def test_a_blind_camera_is_noticed_within_ten_seconds_and_recovers(change, blindness):
    states = {}
    watch(
        Scene(mount=SCENE.mount, fps=10, seconds=15).frames(),
        lambda frame, seconds: change(frame, seconds) if 2 <= seconds < 12 else frame,
        lambda tracker, seconds: states.update({round(seconds, 1): tracker.blindness}),
    )
    assert (states[1.9], states[11.9], states[14.9]) == (None, blindness, None)


@pytest.mark.parametrize(
    ("frame", "seconds", "cause"),
    [
        (None, 9, "numpy array"),
        (GREY.astype(float), 9, "uint8"),
        (GREY[0], 9, "height, width"),
        (np.zeros((120, 160, 4), np.uint8), 9, "BGR"),
        (GREY[:0], 9, "48 pixels"),
        (GREY[:20], 9, "48 pixels"),
        (np.broadcast_to(GREY[0, 0], (9000, 9000)), 9, "8192"),
        (Yuv420(GREY, GREY, GREY), 9, "half the size"),
        (Yuv420(GREY, None, None), 9, "u and v"),
        (GREY, float("nan"), "time"),
    ],
)
def test_a_wrong_frame_raises_and_costs_no_walk(frame, seconds, cause):
    tracker = Tracker()
    assert not any(tracker.push(*good) for good in film()[:60])
    with pytest.raises((TypeError, ValueError), match=cause):
        tracker.push(frame, seconds)
    assert len(tracker.flush()) == 1


ANY_ARRAY = arrays.arrays(
    st.sampled_from([np.uint8, np.uint8, np.int16, bool]),
    st.one_of(
        st.sampled_from([(48, 64), (24, 32), (48, 64, 3)]), arrays.array_shapes(min_dims=0, max_dims=4, min_side=0)
    ),
).flatmap(lambda array: st.sampled_from([array, array.T, np.flip(array)]))


@pytest.mark.fuzz
@given(ANY_ARRAY, ANY_ARRAY, st.floats())
def test_the_core_survives_any_arrays(luma, chroma, seconds):
    pipeline = new_pipeline(64, 48, 0, False)
    for call in (
        lambda: pipeline.wants(luma, seconds),
        lambda: pipeline.look(luma, chroma, chroma, seconds, False),
        lambda: core.read_masks([luma, chroma], 25, False),
        lambda: networks.segmenter_inputs([luma, chroma, chroma], [luma, chroma, chroma], 1),
    ):
        with contextlib.suppress(TypeError, ValueError):
            call()
    pipeline.finish()
    assert not pipeline.people()


@pytest.mark.parametrize(
    "saved", [lambda m: m > 0, lambda m: m // 255, lambda m: m / 255, list, lambda m: np.maximum(m, 9)]
)
def test_masks_are_read_however_they_are_scaled(saved):
    masks = precut(ANA)
    walk = Walk.from_silhouettes(saved(masks), precut=True)
    assert walk.frame_size is None
    for mask, crop, (x, y, width, height) in zip(masks, walk.silhouettes, walk.silhouettes.boxes, strict=True):
        assert np.array_equal(crop, mask[y : y + height, x : x + width])


def test_specks_and_cut_frames_are_left_out_of_whole_masks():
    masks = SCENE.masks()
    clean = Walk.from_silhouettes(masks, SCENE.fps)
    masks[:, 5:9, 5:9] = 255
    assert np.array_equal(Walk.from_silhouettes(masks, SCENE.fps).silhouettes.boxes, clean.silhouettes.boxes)
    assert clean.feet[:, 1].max() < 239
    assert clean.direction == "arriving"


@pytest.mark.parametrize(
    ("masks", "flaw"),
    [
        ([], Flaw.TOO_SHORT),
        (np.zeros((50, 64, 44)), Flaw.TOO_SHORT),
        (precut(ANA, frames=8), Flaw.TOO_SHORT),
        (precut(ANA, size=(14, 20)), Flaw.TOO_SMALL),
    ],
)
def test_unusable_masks_say_why(masks, flaw):
    with pytest.raises(UnusableWalk, match=flaw) as raised:
        Walk.from_silhouettes(masks, precut=True)
    assert flaw.advice in str(raised.value)

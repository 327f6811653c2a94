import gc
import subprocess
import sys
import tracemalloc
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.filming import assert_found, film, models, puppet, watch

from flipper.events import CLAP, RAISE_HAND, Effort, Frame, Gesture
from flipper.profile import Profile
from flipper.sight.eye import Eye
from flipper.sight.nets import Nets

CLAPS = [(1.21, 0, CLAP)]


@pytest.fixture(scope="module")
def frames():
    return film([puppet(1)], CLAPS, 2)


def problems(view):
    return [advice.problem for advice in view.advice]


def test_the_same_frames_give_the_same_evidence(frames):
    assert watch(frames, 1).seen == watch(frames, 1).seen != []


@pytest.mark.fault(16)
def test_a_covered_camera_is_unseen_and_said_to_be_and_uncovering_it_is_no_action(frames):
    watched = watch([replace(f, pixels=f.pixels * 0) if 0.3 < f.t < 0.7 else f for f in frames], 1)
    unseen = [each for each in watched.unseen if each.miss_chances[CLAP] > 0.5]
    assert (unseen[0].start_s, unseen[-1].end_s) == pytest.approx((0.3, 0.7), abs=0.04)
    assert problems(watched.views[15]) == ["covered"]
    assert problems(watched.views[-1]) == []
    assert_found(watched, CLAPS)


def test_missing_frames_are_unseen(frames):
    watched = watch([frame for frame in frames if not 1.0 < frame.t < 1.5], 1)
    (unseen,) = (each for each in watched.unseen if each.miss_chances[CLAP] > 0.5)
    assert (unseen.start_s, unseen.end_s) == (1.0, 1.5)


@pytest.mark.parametrize("effort", [Effort.FEWER_LOOKS, Effort.FEWER_FRAMES])
def test_a_busy_computer_still_sees_a_clap_and_gives_no_advice(frames, effort):
    watched = watch(frames, 1, effort=lambda t: effort)
    assert_found(watched, CLAPS, within_s=0.04)
    assert not any(view.advice for view in watched.views)
    assert (len(watched.lips) <= len(frames) / 2) == (effort == Effort.FEWER_FRAMES)


def test_with_no_sight_no_model_runs_all_is_unseen_and_no_verdict_is_kept_waiting(frames, monkeypatch):
    for model in ("faces", "hands", "mesh"):
        monkeypatch.setattr(Nets, model, pytest.fail)
    watched = watch([replace(f, pixels=f.pixels // 5) for f in frames], 1, effort=lambda t: Effort.NO_SIGHT)
    assert watched.seen == watched.unseen
    assert sum(unseen.end_s - unseen.start_s for unseen in watched.unseen) == pytest.approx(frames[-1].t)
    assert watched.watermarks_s == [frame.t for frame in frames]
    assert not any(view.advice for view in watched.views)


def test_sight_comes_back_after_it_was_given_up(frames):
    watched = watch(frames, 1, effort=lambda t: Effort.NO_SIGHT if 0.2 < t < 0.7 else Effort.FULL)
    assert_found(watched, CLAPS)
    assert not any(view.advice for view in watched.views)


def test_a_frozen_picture_is_unseen(frames):
    assert watch([replace(frame, pixels=frames[0].pixels) for frame in frames[:30]], 1).unseen[-1].end_s == frames[29].t


@pytest.mark.fault(17)
def test_stamps_that_repeat_or_run_backwards_are_repaired(frames):
    stamps_s = {2: 1 / 30, 3: 0.02, 4: -0.001, 9: float("nan")}
    watched = watch([replace(frame, t=stamps_s.get(index, frame.t)) for index, frame in enumerate(frames)], 1)
    assert np.all(np.diff([lips.t for lips in watched.lips]) > 0)
    assert_found(watched, CLAPS)


@pytest.mark.fault(19)
@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda pixels: pixels // 5, "more_light"),
        (lambda pixels: cv2.resize(pixels, None, fx=0.5, fy=0.5), "move_closer"),
        (lambda pixels: pixels[:200], "hands_hidden"),
        (lambda pixels: pixels[:, 125:], "move_back"),
        (lambda pixels: pixels[220:], "no_face"),
    ],
)
def test_advice_names_what_is_wrong(frames, change, problem):
    view = watch([Frame(frame.t, np.ascontiguousarray(change(frame.pixels))) for frame in frames[:4]], 1).views[-1]
    assert problems(view) == [problem]


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (200, 3), (33, 47)])
def test_a_camera_may_change_to_any_size_and_back(frames, shape):
    noise = np.random.default_rng(0).integers(0, 256, (3, *shape, 3), np.uint8)
    odd = [Frame(frame.t, pixels) for frame, pixels in zip(frames[3:6], noise, strict=True)]
    watched = watch([*frames[:3], *odd, *frames[6:45]], 6 if shape == (1, 1) else 1)
    assert_found(watched, [(1.21, 3 if shape == (1, 1) else 0, CLAP)])  # the face is in the fourth of six columns


def test_a_screen_that_asks_for_skeletons_gets_them_with_the_face(frames):
    with closing(Eye(Profile.plain(1), models(), equal_columns=False)) as eye:
        eye.show_hands = True
        for frame in frames[:6]:
            eye.push(frame)
        (seat,) = eye.view.seats
    left, _, right, bottom = seat.face
    (one_x, one_y), (other_x, other_y) = sorted(hand[0] for hand in seat.hands)
    assert one_x < left < right < other_x
    assert bottom < min(one_y, other_y)


def test_one_eye_after_another_sees_the_same_through_lent_nets(frames):
    with closing(Nets(models())) as nets:
        for _ in range(2):
            with closing(Eye(Profile.plain(1), nets)) as eye:
                seen = [each for frame in frames for each in eye.push(frame)]
            assert seen + eye.finish() == watch(frames, 1).seen


def test_an_eye_for_a_file_sees_a_clap_and_spends_nothing_on_a_held_hand(monkeypatch):
    monkeypatch.setattr(Nets, "hands", pytest.fail)
    with closing(Eye(Profile.plain(1), models(), signals=False)) as eye:
        frames = film([puppet(11)], [*CLAPS, (2.2, 0, RAISE_HAND, 2.2)], 4.4, fps=15)
        gestures = [each for frame in frames for each in eye.push(frame) if isinstance(each, Gesture)]
    assert [action for each in gestures for action, chance in each.chances.items() if chance > 0.5] == [CLAP]


@pytest.mark.fault(29)
def test_memory_stays_flat(frames):
    def held_after(rounds):
        for turn in rounds:
            for frame in frames[::2]:
                eye.push(Frame(frame.t + 2 * turn, frame.pixels.copy()))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    with closing(Eye(Profile.plain(1), models(), equal_columns=True)) as eye:
        tracemalloc.start()
        try:
            early, late = held_after(range(2)), held_after(range(2, 6))
        finally:
            tracemalloc.stop()
    assert late - early < 3 * frames[0].pixels.nbytes


@pytest.mark.slow
def test_mediapipe_writes_nothing_to_the_terminal_and_starts_neither_portaudio_nor_pyplot():
    code = "from support.filming import *; assert watch(film([puppet(1)], [(0.5, 0, 'clap')], 1), 1).sure"
    code += "; assert not {'_sounddevice', 'sounddevice', 'matplotlib'} & set(sys.modules)"
    path = f"import sys; sys.path = {sys.path!r}; "
    done = subprocess.run([sys.executable, "-c", path + code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")

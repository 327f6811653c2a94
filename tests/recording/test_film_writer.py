"""Whatever the devices do, each sample and frame comes back at its own time."""

from pathlib import Path

import numpy as np
import pytest
from support.recorded import picture, tone

from flipper.events import AudioBlock, Frame, Gap
from flipper.profile import Profile
from flipper.recording.film_writer import FilmWriter
from flipper.recording.footage import as_played, open_film
from flipper.recording.reader import Recording


def through(folder: Path, items):
    recording = Recording(folder, Profile.plain(2), (), hearing=True, sight=True)
    writer = FilmWriter(folder, recording.films_s.append, recording.gaps.append)
    for item in items:
        writer.add(item)
    writer.cut()
    films = []
    for index in range(len(recording.films_s)):
        with open_film(recording, index) as film:
            films.append(list(as_played(recording, index, film)))
    return films


def steps(start_s, end_s):
    return [tenth / 10 for tenth in range(round(start_s * 10), round(end_s * 10))]


def of(kind, items):
    return [item for item in items if isinstance(item, kind)]


def assert_in_time(blocks):
    assert blocks
    for block in blocks:
        expected = tone(block.start_s, len(block.samples) / block.rate, block.samples.shape[1], block.rate)
        assert np.array_equal(block.samples, expected.samples)


def test_lost_sound_is_a_gap_again_and_later_sound_keeps_its_time(tmp_path):
    (film,) = through(tmp_path, map(tone, steps(50, 51) + steps(51.3, 52)))
    gaps = of(Gap, film)
    assert (gaps[0].start_s, gaps[-1].end_s) == pytest.approx((51, 51.3))
    assert_in_time(of(AudioBlock, film))
    assert sum(len(block.samples) for block in of(AudioBlock, film)) == 1.7 * 16_000


def test_sound_that_comes_twice_is_kept_once(tmp_path):
    (film,) = through(tmp_path, map(tone, [*steps(0, 1), 0.95, 1.05]))
    assert_in_time(of(AudioBlock, film))
    assert film[-1].end_s == pytest.approx(1.15)


@pytest.mark.parametrize("channels", [2, 3, 7, 8, 9, 32])
def test_another_microphone_begins_another_film(tmp_path, channels):
    blocks = [*map(tone, steps(0, 1)), *(tone(t, channels=channels, rate=44_100) for t in steps(1, 2))]
    first, second = through(tmp_path, blocks)
    assert_in_time(first + second)
    assert second[0].samples.shape[1] == channels and second[0].start_s == pytest.approx(1)


def test_channels_keep_their_order(tmp_path):
    samples = np.tile(np.arange(6, dtype=np.float32) / 8, (1600, 1))
    (film,) = through(tmp_path, [AudioBlock(t, samples, 16_000) for t in steps(0, 1)])
    assert np.array_equal(film[0].samples[0], samples[0])


def test_a_camera_alone_with_an_odd_size_and_uneven_frames(tmp_path):
    times_s = [7.0, 7.03, 7.2, 7.21, 7.5, 8.4]
    (film,) = through(tmp_path, [picture(t, (65, 49)) for t in times_s])
    assert [frame.t for frame in film] == pytest.approx(times_s, abs=0.001)
    assert [frame.pixels.mean() for frame in film] == pytest.approx([10 * t for t in times_s], abs=3)


def test_a_large_picture_is_kept_at_720p(tmp_path):
    (film,) = through(tmp_path, [picture(t, (1920, 1080)) for t in (0, 0.5)])
    assert film[0].pixels.shape == (720, 1280, 3)


def test_a_camera_that_starts_late_is_filmed_from_then(tmp_path):
    items = [item for t in steps(0, 3) for item in ([tone(t), picture(t + 0.02)] if t >= 2 else [tone(t)])]
    first, second = through(tmp_path, items)
    assert not of(Frame, first)
    assert [frame.t for frame in of(Frame, second)] == pytest.approx([t + 0.02 for t in steps(2.1, 3)], abs=0.001)
    assert_in_time(of(AudioBlock, first + second))

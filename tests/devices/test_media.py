"""Files made by FFmpeg's own program, in which a click and a flash both come at 0.5 s."""

import os
import shutil
import socket
import struct
import subprocess
import sys
import wave

import av
import numpy as np
import pytest
from support.fake_devices import only

from flipper.devices import decoding
from flipper.devices.media import MediaFile
from flipper.errors import BadInput
from flipper.events import AudioBlock, Frame, Gap, start_of

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg") and not os.environ.get("CI"), reason="needs ffmpeg")


def click(rate=48000, length_s=1):
    return f"-f lavfi -i aevalsrc=0.8*exp(-pow((mod(t\\,1)-0.5)/0.0005\\,2)):s={rate}:d={length_s}"


def flash(length_s=1, size="66x48"):
    box = "drawbox=0:0:20:20:red:fill:enable=gte(t\\,0.499)"  # top left
    return f"-f lavfi -i color=black:s={size}:r=30:d={length_s},{box}"


@pytest.fixture
def make(tmp_path):
    def make(name, options):
        subprocess.run(
            ["ffmpeg", "-v", "error", "-nostdin", *options.split(), f"file:{name}"], cwd=tmp_path, check=True
        )
        return tmp_path / name

    return make


def read(path, **options):
    with MediaFile(path, **options) as media:
        items = [item for batch in iter(media.read, None) for item in batch]
    times_s = [start_of(item) for item in items if not isinstance(item, Gap)]
    assert times_s == sorted(times_s)
    return items


def click_s(items):
    block = max(only(AudioBlock, items), key=lambda block: block.samples.max())
    return block.start_s + block.samples[:, 0].argmax() / block.rate


def flash_s(items):
    return next(frame.t for frame in only(Frame, items) if frame.pixels[..., 2].max() > 200)


@pytest.mark.parametrize(
    ("name", "rate", "codec"),
    [
        ("u8.wav", 8000, "pcm_u8"),
        ("s24.wav", 192000, "pcm_s24le"),
        ("s32.wav", 96000, "pcm_s32le"),
        ("f64.wav", 22050, "pcm_f64le"),
        ("goûter à 100%d.flac", 44100, "flac"),
        ("a.mp3", 44100, "libmp3lame"),
        ("a.m4a", 48000, "aac"),
        ("a.ogg", 44100, "libvorbis"),
        ("a.opus", 48000, "libopus"),
    ],
)
def test_sound_of_every_kind_keeps_its_time_and_level(make, name, rate, codec):
    items = read(make(name, f"{click(rate)} -c:a {codec}"))
    assert items == only(AudioBlock, items) and items[0].start_s == 0
    assert click_s(items) == pytest.approx(0.5, abs=0.0005)
    assert max(block.samples.max() for block in items) == pytest.approx(0.8, abs=0.15)
    assert abs(np.median(np.concatenate([block.samples for block in items]))) < 0.01


@pytest.mark.parametrize(
    ("name", "codecs"),
    [
        ("a.mp4", "-c:v libx264 -c:a aac"),
        ("a.mov", "-c:v libx265 -x265-params log-level=0 -pix_fmt yuv420p10le -c:a pcm_s16le"),
        ("a.mkv", "-c:v libx264 -c:a flac"),
        ("a.webm", "-c:v libvpx -c:a libopus"),
    ],
)
def test_sound_and_picture_share_a_clock(make, name, codecs):
    items = read(make(name, f"{click()} {flash()} {codecs}"))
    assert click_s(items) == pytest.approx(0.5, abs=0.001)
    # Older FFmpegs write a WebM's pictures 7 ms late, by Opus's run-up.
    assert flash_s(items) == pytest.approx(0.5, abs=0.008 if name == "a.webm" else 0.001)
    assert not only(Gap, items) and len(only(Frame, items)) == 30
    pixels = only(Frame, items)[0].pixels
    assert pixels.shape == (48, 66, 3) and pixels.flags.c_contiguous


def test_rounded_stamps_do_not_move_samples(make):
    blocks = read(make("a.mkv", f"{click(44100, 3)} -c:a flac"))
    counts = np.cumsum([0, *(len(block.samples) for block in blocks[:-1])])
    assert [block.start_s for block in blocks] == list(counts / 44100)


@pytest.mark.fault(5)
def test_a_hole_in_the_sound_is_a_gap_and_later_times_are_right(make):
    items = read(make("a.mkv", f"{click()} -af aselect=not(between(t\\,0.2\\,0.3)) -c:a pcm_s16le"))
    (gap,) = only(Gap, items)
    assert (gap.start_s, gap.end_s) == pytest.approx((0.21, 0.32), abs=0.02)
    assert click_s(items) == pytest.approx(0.5, abs=0.001)


def test_sound_that_starts_late_and_ends_early_leaves_gaps(make):
    items = read(make("a.mkv", f"-itsoffset 0.4 {click()} {flash(3)} -c:a flac"))
    assert (click_s(items), flash_s(items)) == pytest.approx((0.9, 0.5), abs=0.001)
    sound = only(AudioBlock | Gap, items)
    assert isinstance(sound[0], Gap) and sound[0].start_s == 0 and sound[-1].end_s > 2.7
    assert [item.start_s for item in sound[1:]] == pytest.approx([item.end_s for item in sound[:-1]])


def test_pictures_that_start_late_keep_their_place(make):
    items = read(make("a.mkv", f"{click()} -itsoffset 0.4 {flash()} -c:a flac -vsync passthrough"))
    assert (click_s(items), flash_s(items)) == pytest.approx((0.5, 0.9), abs=0.001)


def test_time_counts_from_the_start_of_the_file_whatever_its_first_stamp(make):
    items = read(make("a.mkv", f"{click()} {flash()} -c:a flac -output_ts_offset 100"))
    assert (click_s(items), flash_s(items)) == pytest.approx((0.5, 0.5), abs=0.001)


@pytest.mark.fault(14)
def test_a_variable_rate_keeps_its_stamps(make):
    with MediaFile(make("a.mp4", f"{flash()} -vf select=lt(n\\,3)+gte(n\\,15) -vsync vfr")) as media:
        assert media.has_picture and not media.has_sound
        assert [frame.t for frame in media] == pytest.approx([index / 30 for index in (0, 1, 2, *range(15, 30))])


MATRICES = [(a, 0, 0, d) for a in (1, -1) for d in (1, -1)] + [(0, b, c, 0) for b in (1, -1) for c in (1, -1)]


def with_matrix(path, a, b, c, d):
    """Writes the display matrix into the track's header, as a phone does."""
    content = bytearray(path.read_bytes())
    at = content.rindex(b"tkhd") + 44
    content[at : at + 20] = struct.pack(">5i", *(entry << 16 for entry in (a, b, 0, c, d)))
    path.write_bytes(content)
    return path


@pytest.mark.fault(45)
@pytest.mark.parametrize("matrix", MATRICES)
def test_a_turned_or_mirroring_phone_gives_what_a_player_would_show(make, matrix):
    phone = with_matrix(make("phone.mov", f"{flash()},drawbox=20:0:20:8:blue:fill"), *matrix)
    ours, shown = (read(path)[-1].pixels for path in (phone, make("shown.mkv", "-i phone.mov -c:v ffv1")))
    assert ours.flags.c_contiguous and (ours[5, 5, 2] > 200) == (min(matrix) == 0)
    assert ours.shape == shown.shape and np.abs(ours.astype(int) - shown).mean() < 2


@pytest.mark.fault(45)
@pytest.mark.parametrize("matrix", [(1, 0, 0, 1), (0, 1, -1, 0), (-1, 0, 0, -1), (0, -1, 1, 0)])
def test_side_data_of_a_new_kind_leaves_the_turn_right(make, matrix):
    class Spatial:
        @property
        def side_data(self):
            raise ValueError("29 is not a valid Type")

    with av.open(str(with_matrix(make("phone.mov", flash()), *matrix))) as phone:
        frame, spatial = next(phone.decode(video=0)), Spatial()
    spatial.rotation = frame.rotation
    assert decoding._orientation(spatial) == decoding._orientation(frame)


def test_cover_art_is_not_a_picture(make):
    make("cover.png", f"{flash()} -frames:v 1")
    with MediaFile(make("a.mp3", f"{click()} -i cover.png -map 0 -map 1 -c:v copy")) as media:
        assert media.has_sound and not media.has_picture


def test_pictures_can_be_left_out(make):
    assert not only(Frame, read(make("a.mp4", f"{click()} {flash()}"), picture=False))


def test_reading_can_begin_in_the_middle(make):
    items = read(make("a.mkv", f"{click(length_s=6)} {flash(6)} -g 30 -c:a flac"), from_s=4.2)
    assert 3 < only(AudioBlock, items)[0].start_s <= 4.2 and 3 < only(Frame, items)[0].t <= 4.2
    assert click_s(items) % 1 == pytest.approx(0.5, abs=0.001)


def test_eight_planes_stay_apart(make):
    source = "-f lavfi -i aevalsrc=0|0.1|0.2|0.3|0.4|0.5|0.6|0.7:d=0.1"
    block = read(make("a.mkv", f"{source} -c:a wavpack"))[0]
    assert block.samples[10] == pytest.approx(np.arange(8) / 10, abs=0.001)


def test_nan_and_infinity_do_no_harm(make):
    path = make("a.wav", f"{click()} -c:a pcm_f32le")
    path.write_bytes(path.read_bytes()[:-16] + np.array([np.nan, np.inf, -np.inf, 1e30], "<f4").tobytes())
    assert list(read(path)[-1].samples[-4:, 0]) == [0, 0, 0, 1]


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.mkv", "a.mp4"])
def test_a_cut_off_file_is_read_up_to_the_cut(make, name):
    noise = "-f lavfi -i anoisesrc=d=4:seed=1"
    path = make(name, f"{noise} -movflags faststart" if name == "a.mp4" else noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert read(path)[-1].end_s == pytest.approx(2, abs=0.3)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.mkv", "a.mp4", "a.webm"])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(make, name):
    path = make(name, click(16000) if name in ("a.wav", "a.ogg") else f"{click(16000)} {flash()}")
    whole, rng = np.frombuffer(path.read_bytes(), np.uint8), np.random.default_rng(0)
    for _ in range(25):
        damaged = whole.copy()
        damaged[(len(whole) * rng.random(6) ** 4).astype(int)] = rng.integers(0, 256, 6)
        path.write_bytes(damaged.tobytes())
        try:
            assert all(np.abs(block.samples).max() <= 1 for block in only(AudioBlock, read(path)))
        except BadInput as error:
            assert name in str(error) and "\n" not in str(error)


def silence(path, *, channels=1, rate=48000, length_s=0.1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(2 * channels * round(rate * length_s)))
    return path


def test_the_limits_themselves_are_allowed(tmp_path):
    assert read(silence(tmp_path / "a.wav", channels=32))[0].samples.shape[1] == 32


@pytest.mark.parametrize(
    ("prepare", "words"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("shopping list\n" * 50), "not sound or video"),
        (lambda path: silence(path, length_s=0), "no sound or picture"),
        (lambda path: silence(path, channels=33), "33 channels"),
        (lambda path: silence(path, rate=4000), "4000 Hz"),
        (lambda path: silence(path, rate=384000), "384000 Hz"),
        (lambda path: path.write_bytes(b"YUV4MPEG2 W7680 H4320 F30:1\n"), "limit is 4K"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(tmp_path, prepare, words):
    prepare(path := tmp_path / "party.wav")
    with pytest.raises(BadInput, match=f"party.wav.*{words}"):
        MediaFile(path)


@pytest.mark.fault(24)
@pytest.mark.skipif(os.name == "nt", reason="Windows has no colons in file names")
def test_a_name_is_only_ever_a_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    silence(tmp_path / "other.wav", length_s=0.5)
    silence(tmp_path / "concat:other.wav", length_s=0.1)
    assert read("concat:other.wav")[-1].end_s == pytest.approx(0.1)


@pytest.mark.fault(24)
def test_a_playlist_reaches_no_other_file_and_no_host(make, tmp_path):
    make("other.ts", click())
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        playlists = {
            "near.m3u8": hls.format("other.ts"),
            "far.m3u8": hls.format(url),
            "list.wav": "ffconcat version 1.0\nfile other.ts\n",
        }
        for name, text in playlists.items():
            (tmp_path / name).write_text(text)
        for path in [*(tmp_path / name for name in playlists), url]:
            with pytest.raises(BadInput):
                MediaFile(path)
        with pytest.raises(BlockingIOError):
            server.accept()


# Tracing takes in every thread, so it gets a process to itself. PyAV leaves small cycles behind each frame, and when
# those are collected must not decide the peak.
PEAK_OF_READING = """
import gc, sys, tracemalloc
from pathlib import Path
from flipper.devices.media import MediaFile
from flipper.events import Frame
with MediaFile(Path(sys.argv[1])) as media:
    gc.freeze()
    tracemalloc.start()
    count = 0
    for item in media:
        count += isinstance(item, Frame) and item.pixels.size > 0
        gc.collect()
    print(count, tracemalloc.get_traced_memory()[1])
"""


@pytest.mark.fault(29)
def test_a_longer_file_takes_no_more_memory_even_if_its_sound_ends_early(make):
    def peak_bytes(length_s):
        path = make(f"{length_s}.mkv", f"{click()} {flash(length_s)} -preset ultrafast")
        count, peak = map(int, subprocess.check_output([sys.executable, "-c", PEAK_OF_READING, path]).split())
        assert count == 30 * length_s
        return peak

    assert peak_bytes(30) < 1.5 * peak_bytes(3)

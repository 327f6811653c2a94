"""A sound or video file as a source."""

import heapq
import os
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import av
from av.container import InputContainer
from av.stream import Disposition

from flipper.devices import decoding
from flipper.errors import BadInput
from flipper.events import AudioBlock, Frame, Gap, Input, start_of

MOST_CHANNELS = 32
LOWEST_RATE, HIGHEST_RATE = 8_000, 192_000
LONGEST_SIDE_PX, MOST_PIXELS = 4096, 4096 * 2304
RAGGED_END_S = 0.25  # recorders stop sound and picture a little apart; beyond this, the sound is missing

# Only formats that hold their own sound and pictures. Playlists (HLS, DASH, concat) name other files and hosts.
_CONFINED = {
    "protocol_whitelist": "file",
    "format_whitelist": "wav,w64,aiff,caf,flac,mp3,aac,amr,ogg,mov,matroska,avi,asf,flv,mpeg,mpegts,yuv4mpegpipe",
}
_CURE = "Use a WAV, FLAC, MP3, M4A, Ogg, MP4, MOV, MKV or WebM file."

_Item = TypeVar("_Item")


class MediaFile(AbstractContextManager["MediaFile"]):
    """Gives a file's sound and pictures in order of time, in seconds from the start of the file.

    Wherever the file has sound but some is missing, there is a `Gap`. With `picture=False` no picture is decoded.
    With `from_s`, reading begins at the last key frame before that time, and times stay those of the whole file.
    """

    def __init__(self, path: str | Path, *, picture: bool = True, from_s: float = 0.0) -> None:
        self.path = Path(path)
        self._items: Iterator[Input] = iter(())
        self._check_file()
        with ExitStack() as self._containers:
            self._start(picture, max(0.0, from_s))
            self._containers = self._containers.pop_all()

    def read(self) -> list[Input] | None:
        item = next(self._items, None)
        return None if item is None else [item]

    def close(self) -> None:
        self._items = iter(())
        self._containers.close()

    def __iter__(self) -> Iterator[Input]:
        return self._items

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_file(self) -> None:
        try:
            facts = self.path.stat()
        except FileNotFoundError:
            raise BadInput(f"{self.path} does not exist. Check the name and the folder.") from None
        except (OSError, ValueError) as error:
            raise self._unreadable(error) from None
        if not stat.S_ISREG(facts.st_mode):
            what = "a folder" if stat.S_ISDIR(facts.st_mode) else "a pipe or a device"
            raise BadInput(f"{self.path} is {what}, not a file. {_CURE}")
        if not facts.st_size:
            raise BadInput(f"{self.path} is empty. Check that the recording was saved.")

    def _unreadable(self, error: Exception) -> BadInput:
        reason = getattr(error, "strerror", None) or error
        return BadInput(f"{self.path} cannot be read: {reason}. Name a file that you may read.")

    def _open(self) -> InputContainer:
        try:
            name = f"file:{os.path.abspath(self.path)}"
            return self._containers.enter_context(av.open(name, container_options=_CONFINED, metadata_errors="ignore"))
        except PermissionError as error:
            raise self._unreadable(error) from None
        except (av.FFmpegError, ValueError):
            raise BadInput(f"{self.path} is not sound or video, or is too damaged to open. {_CURE}") from None

    def _start(self, picture: bool, from_s: float) -> None:
        container = self._open()
        usable = sorted(
            (each for each in container.streams if each.type in ("audio", "video") and _is_usable(each)),
            key=lambda stream: not stream.disposition & Disposition.default,
        )
        audio = next((stream for stream in usable if isinstance(stream, av.AudioStream)), None)
        video = next((stream for stream in usable if isinstance(stream, av.VideoStream)), None)
        # A start before zero is an encoder's run-up, which the decoder leaves out.
        origin_s = max(0.0, min((_start_s(stream) for stream in (audio, video) if stream is not None), default=0.0))

        blocks: Iterator[AudioBlock] = iter(())
        frames: Iterator[Frame] = iter(())
        if audio is not None:
            from_first_sample = video is None and not from_s
            blocks = map(self._checked_block, decoding.blocks(audio, None if from_first_sample else origin_s, from_s))
            self._check_sound(audio.codec_context.layout.nb_channels, audio.codec_context.sample_rate or LOWEST_RATE)
        if video is not None:
            self._check_picture(video.codec_context.width, video.codec_context.height)
        if video is not None and picture:
            # Each stream has a reader of its own, so however the file is interleaved nothing piles up.
            again = video if audio is None else self._open().streams[video.index]
            assert isinstance(again, av.VideoStream)
            frames = decoding.frames(again, origin_s, from_s)

        self.has_sound, blocks = _peek(blocks)
        self.has_picture, frames = _peek(frames)
        if not self.has_sound and not self.has_picture:
            what = "sound or picture" if picture else "sound"
            raise BadInput(f"{self.path} has no {what} that can be read. {_CURE}")
        self._items = _merged(blocks, frames) if self.has_sound else frames

    def _checked_block(self, block: AudioBlock) -> AudioBlock:
        self._check_sound(block.samples.shape[1], block.rate)
        return block

    def _check_sound(self, channels: int, rate: int) -> None:
        if channels > MOST_CHANNELS:
            raise BadInput(f"{self.path} has {channels} channels, and the limit is {MOST_CHANNELS}. Export fewer.")
        if not LOWEST_RATE <= rate <= HIGHEST_RATE:
            raise BadInput(f"{self.path} is sampled at {rate} Hz, and Flipper takes 8 to 192 kHz. Export it at 48 kHz.")

    def _check_picture(self, width: int, height: int) -> None:
        if max(width, height) > LONGEST_SIDE_PX or width * height > MOST_PIXELS:
            raise BadInput(f"{self.path} has pictures of {width}x{height}, and the limit is 4K. Export it smaller.")


def _is_usable(stream: av.stream.Stream) -> bool:
    """It has a decoder, and is not cover art."""
    return stream.codec_context is not None and not stream.disposition & Disposition.attached_pic


def _start_s(stream: av.stream.Stream) -> float:
    return float((stream.start_time or 0) * (stream.time_base or 0))


def _peek(items: Iterator[_Item]) -> tuple[bool, Iterator[_Item]]:
    """Whether there are any, and all of them."""
    first = list(islice(items, 1))
    return bool(first), chain(first, items)


def _merged(blocks: Iterator[AudioBlock], frames: Iterator[Frame]) -> Iterator[Input]:
    """A long hole in the sound comes as many gaps, so that none runs ahead of the pictures."""
    heard_s = 0.0
    streams: list[Iterator[AudioBlock | Frame]] = [blocks, frames]
    for item in heapq.merge(*streams, key=start_of):
        t = start_of(item)
        if t - heard_s > (RAGGED_END_S if isinstance(item, Frame) else decoding.SHORTEST_HOLE_S):
            yield Gap(heard_s, t)
            heard_s = t
        if isinstance(item, AudioBlock):
            heard_s = item.end_s
        yield item

"""A recording's films, as the input that the table had."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from flipper.devices.media import MediaFile
from flipper.errors import BadInput
from flipper.events import AudioBlock, Frame, Gap
from flipper.recording.folders import film_path
from flipper.recording.reader import Recording, own_file

Footage = AudioBlock | Frame | Gap


def open_film(recording: Recording, index: int, *, picture: bool = True, from_s: float = 0.0) -> MediaFile | None:
    """None if it is gone, or was cut off before it had anything."""
    path = own_file(film_path(recording.path, index + 1))
    try:
        return MediaFile(path, picture=picture, from_s=from_s)
    except BadInput:
        return None


def moved(item: Footage, by_s: float) -> Footage:
    if isinstance(item, Gap):
        return Gap(item.start_s + by_s, item.end_s + by_s)
    return replace(item, t=item.t + by_s) if isinstance(item, Frame) else replace(item, start_s=item.start_s + by_s)


def as_played(recording: Recording, index: int, film: MediaFile) -> Iterator[Footage]:
    """On the table's clock. The silence that was filled in for lost sound is a gap again."""
    start_s = recording.films_s[index]
    gaps = deque(sorted((gap for gap in recording.gaps if gap.end_s > start_s), key=lambda gap: gap.start_s))
    for item in film:
        if isinstance(item, AudioBlock):
            yield from _around_gaps(replace(item, start_s=item.start_s + start_s), gaps)
        elif isinstance(item, Frame | Gap):
            yield moved(item, start_s)


def _around_gaps(block: AudioBlock, gaps: deque[Gap]) -> Iterator[AudioBlock | Gap]:
    def part(start_s: float, end_s: float) -> list[AudioBlock]:
        first, last = (max(0, round((t - block.start_s) * block.rate)) for t in (start_s, end_s))
        samples = block.samples[first:last]
        return [AudioBlock(block.start_s + first / block.rate, samples, block.rate)] if len(samples) else []

    from_s = block.start_s
    while gaps and (gap := gaps[0]).start_s < block.end_s:
        yield from part(from_s, gap.start_s)
        if gap.end_s > from_s:
            yield Gap(max(gap.start_s, from_s), min(gap.end_s, block.end_s))
            from_s = gap.end_s
        if gap.end_s > block.end_s:
            return
        gaps.popleft()
    yield from part(from_s, block.end_s)

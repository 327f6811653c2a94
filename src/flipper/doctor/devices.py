"""The doctor's checks of the cameras, the microphones and the speaker."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from flipper.devices.camera_backends import list_cameras
from flipper.devices.choosing import Device, listing
from flipper.devices.live import LiveDevices
from flipper.devices.microphone import list_microphones
from flipper.devices.sound_link import SoundError, SoundLink
from flipper.devices.status import DeviceStatus
from flipper.doctor.findings import Checking, Figure, Finding, Progress
from flipper.events import CLAP, AudioBlock, Frame, Gap, Sound
from flipper.flaws import Flaw
from flipper.hearing.ear import Ear
from flipper.hearing.suppression import is_suppressed
from flipper.profile import Profile, Room, Take
from flipper.recent_sound import RecentSound, cut

QUIET_S, CLAPS_S = 2.0, 4.0
FAINTEST_CLAP_DB = -40.0  # of full scale. Chosen, not measured: a quiet whistle is some 30 dB below a clap
SAME_SIGNAL = 0.99  # the correlation of a channel with its copy
NARROWEST_PX = 960  # with four at the table, a mouth is then about 20 px wide


def check_devices(
    camera: str | None, microphones: Sequence[str], table_camera: str | None, room: Room | None
) -> Iterator[Progress]:
    yield Checking("microphone", "Starting the camera and the microphone…")
    cameras, all_microphones = list_cameras(), list_microphones()
    with LiveDevices(camera, microphones, table_camera, remembered=room) as devices:
        while devices.status.opening:
            devices.read()
        tape, lost_s = RecentSound(), 0.0
        for prompt, length_s in (("Stay quiet for a moment…", QUIET_S), ("Now clap three times!", CLAPS_S)):
            if devices.has_sound:
                yield Checking("microphone", prompt, asks=True)
            lost_s += _record(devices, length_s, tape)
        yield Checking("microphone", "Listening to what I heard…")
        status = devices.status
        yield from _camera_findings("camera", status.camera, devices.latest_frame)
        if table_camera:
            yield from _camera_findings("table camera", status.table_camera, devices.latest_table_frame)
    yield from _choices("camera", "--camera", cameras)
    for each in status.microphones:
        yield _status_finding("microphone", each, f"{each.name}: {each.rate / 1000:g} kHz", {"channels": each.channels})
        if each.works and each.rate != each.stated_rate:
            words = f"Its driver claims {each.stated_rate / 1000:g} kHz. Flipper uses the rate that it measured."
            yield Finding("ok", "microphone", words, (), {"stated rate": float(each.stated_rate)})
    if not status.microphones:
        yield Finding("note", "microphone", "None is chosen, so whistles and toots cannot be judged.", ("off",))
    if any(each.works for each in status.microphones):
        yield from sound_findings(tape, lost_s)
    yield from _choices("microphone", "--mic", all_microphones)


def _record(devices: LiveDevices, length_s: float, tape: RecentSound) -> float:
    """Gives how much sound was lost."""
    lost_s, end_s = 0.0, devices.now_s() + length_s
    while devices.now_s() < end_s and (devices.has_sound or devices.has_picture):
        for item in devices.read() or ():
            if isinstance(item, AudioBlock):
                tape.push(item)
            elif isinstance(item, Gap):
                lost_s += item.end_s - item.start_s
    return lost_s


def _status_finding(subject: str, status: DeviceStatus, facts: str, figures: dict[Figure, float]) -> Finding:
    if not status.works:
        return Finding("FAIL", subject, status.words, (status.state,))
    words = f"{facts}. {status.words}".strip()
    return Finding(
        "note" if status.words else "ok", subject, words, (status.state,), {**figures, "rate": float(status.rate)}
    )


def _camera_findings(subject: str, status: DeviceStatus, frame: Frame | None) -> Iterator[Finding]:
    if status.state == "off":
        yield Finding("note", subject, "None is chosen, so Flipper must tell the players apart by ear.", ("off",))
        return
    height, width = frame.pixels.shape[:2] if frame else (0, 0)
    facts = f"{status.name}: {width}x{height}, {status.rate:.0f} pictures a second"
    yield _status_finding(subject, status, facts, {"width": width, "height": height})
    if status.works and width < NARROWEST_PX:
        yield Finding(
            "note", subject, "The picture is small. Sit close, or use a camera that gives 1280x720.", ("small picture",)
        )


def _choices(subject: str, option: str, devices: Sequence[Device]) -> Iterator[Finding]:
    if len(devices) > 1:
        yield Finding("ok", subject, f"{option} can be {listing(devices)}.", (), {"devices": len(devices)})


def sound_findings(tape: RecentSound, lost_s: float) -> Iterator[Finding]:
    if lost_s:
        yield Finding(
            "note",
            "microphone",
            f"{lost_s:.2f} s of sound was lost. Close other programs.",
            (),
            {"seconds lost": float(lost_s)},
        )
    clip = tape.clip(tape.start_s, tape.end_s)
    quiet = tape.calmest(QUIET_S / 2, tape.start_s, tape.end_s)
    if clip is None or quiet is None:
        return
    yield _channels_finding(clip)
    ear = Ear(Profile.plain(1))
    sounds = [heard for heard in (*ear.push(clip), *ear.finish()) if isinstance(heard, Sound)]
    onsets_s = [sound.t for sound in sounds if sound.chances.get(CLAP, 0) > 0.5]
    noise_db, peak_db = _decibels(quiet.samples.std(axis=0).max()), _decibels(np.ptp(clip.samples, axis=0).max() / 2)
    levels = f"Noise at {noise_db:.0f} dB, loudest sound at {peak_db:.0f} dB, claps heard: {len(onsets_s)}."
    figures: dict[Figure, float] = {"noise dB": noise_db, "peak dB": peak_db, "claps": len(onsets_s)}
    if not onsets_s:
        yield Finding(
            "note", "microphone", f"{levels} If you clapped, turn the input level up or choose another.", (), figures
        )
    elif peak_db < FAINTEST_CLAP_DB:
        yield Finding(
            "note", "microphone", f"{levels} That is faint. Turn the input level up, or sit closer.", (), figures
        )
    else:
        yield Finding("ok", "microphone", levels, (), figures)
    claps = [Take(0, CLAP, t, cut(clip, t - 0.1, t + 0.5)) for t in onsets_s]
    if is_suppressed(quiet, claps):
        yield Finding("note", "microphone", Flaw.SUPPRESSION.words, ("noise suppression",))
    elif claps:
        yield Finding("ok", "microphone", "No sign of noise suppression.", ("no noise suppression",))


def _channels_finding(clip: AudioBlock) -> Finding:
    """The room's own noise is enough to tell: two real microphones never hiss alike."""
    changes = np.diff(clip.samples.T).astype(np.float64)  # deaf to a steady offset
    sizes = np.linalg.norm(changes, axis=1)
    real: list[int] = []
    remarks = []
    for channel, size in enumerate(sizes):
        copied = [other for other in real if abs(changes[channel] @ changes[other]) > SAME_SIGNAL * size * sizes[other]]
        if size <= sizes.max() / 1000:
            remarks.append(f"Channel {channel + 1} is silent.")
        elif copied:
            remarks.append(f"Channel {channel + 1} is a copy of channel {copied[0] + 1}.")
        else:
            real.append(channel)
    if len(real) < 2:
        remarks.append("A second microphone would help to tell who whistled or tooted.")
    words = " ".join([f"Real channels: {len(real)} of {len(sizes)}.", *remarks])
    return Finding(
        "note" if remarks else "ok", "microphone", words, (), {"channels": len(sizes), "real channels": len(real)}
    )


def _decibels(level: float | np.floating[Any]) -> float:
    return 20 * math.log10(max(float(level), 1e-6))


def check_speaker() -> Finding:
    try:
        with SoundLink() as link:
            rate = link.play().rate
            return Finding("ok", "speaker", f"It opens at {rate / 1000:g} kHz.", (), {"rate": rate})
    except SoundError:
        return Finding("note", "speaker", "None will open. The game plays on, with captions.", ("missing",))

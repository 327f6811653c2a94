"""The doctor's checks of the models, the devices and the computer's speed."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

import numpy as np

from flipper.cli.findings import DEBIAN_LIBRARIES, Finding
from flipper.devices.choosing import Device, listing
from flipper.devices.live import LiveDevices, list_cameras, list_microphones
from flipper.devices.sound_link import SoundError, SoundLink
from flipper.devices.status import DeviceStatus
from flipper.engine import open_engine
from flipper.errors import BadInput
from flipper.events import ACTIONS, CLAP, AudioBlock, Frame, Gap, Race, Sound
from flipper.formats.family_folder import FamilyFolder
from flipper.hearing.ear import Ear
from flipper.hearing.suppression import is_suppressed
from flipper.profile import Profile, Room, Take
from flipper.recent_sound import RecentSound, cut
from flipper.sight.models import Models, models_folder, stored_models
from flipper.simulator.family import Family
from flipper.warmup.notices import SUPPRESSION

QUIET_S, CLAPS_S = 2.0, 4.0
FAINTEST_CLAP_DB = -40.0  # of full scale. Chosen, not measured: a quiet whistle is some 30 dB below a clap
SAME_SIGNAL = 0.99  # the correlation of a channel with its copy
NARROWEST_PX = 960  # with four at the table, a mouth is then about 20 px wide
TRIAL_SEATS, TRIAL_SIZE, TRIAL_FPS = 4, (1280, 720), 30
BUSY_SHARE = 0.6  # of real time; the window and the camera need the rest


def check_all(camera: str | None, microphones: Sequence[str], table_camera: str | None) -> Iterator[Finding]:
    models, finding = check_models()
    yield finding
    yield from check_devices(camera, microphones, table_camera)
    yield check_speaker()
    yield speed_finding(judging_share(models), models is not None)


def check_models() -> tuple[Models | None, Finding]:
    if (models := stored_models()) is None:
        words = f"They are not in {models_folder()}, so Flipper would play by ear. Start the game while online."
        return None, Finding("FAIL", "models", words)
    try:
        with closing(open_engine(Profile.plain(2), sound=False, models=models)) as engine:
            engine.push(Frame(0.0, np.zeros((360, 640, 3), np.uint8)))
            engine.finish()
    except Exception as error:  # noqa: BLE001 - MediaPipe's own code is loaded only now
        return None, Finding("FAIL", "models", f"They will not run ({error}). {DEBIAN_LIBRARIES}.")
    return models, Finding("ok", "models", f"Whole, and they run. They are in {models_folder()}")


def check_devices(camera: str | None, microphones: Sequence[str], table_camera: str | None) -> Iterator[Finding]:
    room = Room()
    with suppress(BadInput):  # the game reports a broken profile, and goes on with the default devices too
        room = last.room if (last := FamilyFolder().load()) else room
    cameras, all_microphones = list_cameras(), list_microphones()
    with LiveDevices(camera, microphones, table_camera, remembered=room) as devices:
        while devices.status.opening:
            devices.read()
        tape, lost_s = _record(devices)
        status = devices.status
        yield from _camera_findings("camera", status.camera, devices.latest_frame)
        if table_camera:
            yield from _camera_findings("table camera", status.table_camera, devices.latest_table_frame)
    yield from _choices("camera", "--camera", cameras)
    for each in status.microphones:
        yield _status_finding("microphone", each, f"{each.name}: {each.rate / 1000:g} kHz")
    if not status.microphones:
        yield Finding("note", "microphone", "None is chosen, so whistles and toots cannot be judged.")
    if any(each.works for each in status.microphones):
        yield from sound_findings(tape, lost_s)
    yield from _choices("microphone", "--mic", all_microphones)


def _record(devices: LiveDevices) -> tuple[RecentSound, float]:
    """Some quiet, and then some claps if anybody obliges. Also how much sound was lost."""
    tape, lost_s = RecentSound(), 0.0
    for prompt, length_s in (("Stay quiet for a moment...", QUIET_S), ("Now clap three times...", CLAPS_S)):
        if devices.has_sound:
            print(prompt, file=sys.stderr, flush=True)
        end_s = devices.now_s() + length_s
        while devices.now_s() < end_s and (devices.has_sound or devices.has_picture):
            for item in devices.read() or ():
                if isinstance(item, AudioBlock):
                    tape.push(item)
                elif isinstance(item, Gap):
                    lost_s += item.end_s - item.start_s
    return tape, lost_s


def _status_finding(subject: str, status: DeviceStatus, facts: str) -> Finding:
    if not status.works:
        return Finding("FAIL", subject, status.words)
    return Finding("note" if status.words else "ok", subject, f"{facts}. {status.words}")


def _camera_findings(subject: str, status: DeviceStatus, frame: Frame | None) -> Iterator[Finding]:
    if status.state == "off":
        yield Finding("note", subject, "None is chosen, so Flipper must tell the players apart by ear.")
        return
    height, width = frame.pixels.shape[:2] if frame else (0, 0)
    yield _status_finding(subject, status, f"{status.name}: {width}x{height}, {status.rate:.0f} pictures a second")
    if status.works and width < NARROWEST_PX:
        yield Finding("note", subject, "The picture is small. Sit close, or use a camera that gives 1280x720.")


def _choices(subject: str, option: str, devices: Sequence[Device]) -> Iterator[Finding]:
    if len(devices) > 1:
        yield Finding("ok", subject, f"{option} can be {listing(devices)}.")


def sound_findings(tape: RecentSound, lost_s: float) -> Iterator[Finding]:
    if lost_s:
        yield Finding("note", "microphone", f"{lost_s:.2f} s of sound was lost. Close other programs.")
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
    if not onsets_s:
        yield Finding("note", "microphone", f"{levels} If you clapped, turn the input level up or choose another.")
    elif peak_db < FAINTEST_CLAP_DB:
        yield Finding("note", "microphone", f"{levels} That is faint. Turn the input level up, or sit closer.")
    else:
        yield Finding("ok", "microphone", levels)
    claps = [Take(0, CLAP, t, cut(clip, t - 0.1, t + 0.5)) for t in onsets_s]
    if is_suppressed(quiet, claps):
        yield Finding("note", "microphone", SUPPRESSION)
    elif claps:
        yield Finding("ok", "microphone", "No sign of noise suppression.")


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
    return Finding("note" if remarks else "ok", "microphone", words)


def _decibels(level: float | np.floating[Any]) -> float:
    return 20 * math.log10(max(float(level), 1e-6))


def check_speaker() -> Finding:
    try:
        with SoundLink() as link:
            return Finding("ok", "speaker", f"It opens at {link.play().rate / 1000:g} kHz.")
    except SoundError:
        return Finding("note", "speaker", "None will open. The game plays on, with captions.")


def judging_share(models: Models | None) -> float:
    """How much of real time the judging takes, while a simulated family races through each action in turn."""
    family = Family(TRIAL_SEATS, size=TRIAL_SIZE if models else None, fps=TRIAL_FPS)
    spent_s = 0.0
    with closing(open_engine(Profile.plain(TRIAL_SEATS), sound=True, models=models)) as engine:
        for item in family.until(0.5):  # finding the faces is done once, so it is not timed
            engine.push(item)
        start_s = family.reached_s
        for number, action in enumerate(ACTIONS):
            reveal_s = family.reached_s
            engine.open(Race(number, reveal_s, reveal_s + 1.5, (action,), tuple(range(TRIAL_SEATS))))
            for seat in range(TRIAL_SEATS):
                family.do(reveal_s + 0.5 + 0.1 * seat, seat, action)
            while family.reached_s < reveal_s + 1.5:
                for item in family.read() or ():
                    began_s = time.perf_counter()
                    engine.push(item)
                    spent_s += time.perf_counter() - began_s
    return spent_s / (family.reached_s - start_s)


def speed_finding(share: float, with_sight: bool) -> Finding:
    words = f"Judging {TRIAL_SEATS} players {'at 720p' if with_sight else 'by ear'} takes {share:.0%} of real time."
    if share < BUSY_SHARE:
        return Finding("ok", "speed", words)
    cure = "Close other programs and plug the laptop in, or play with --camera none."
    return Finding("note" if share < 1 else "FAIL", "speed", f"{words} Verdicts will be late. {cure}")

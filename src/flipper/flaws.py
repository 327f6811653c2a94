"""The ways in which a device that still works can mislead the dealer, and what the family is told of each."""

import sys
from collections.abc import Collection
from enum import Enum


class Flaw(Enum):
    """The most harmful first. A name, in lower case, is what `--json` prints, so it never changes.

    Each has its cause, and then its cure: one for all systems, or one each for Windows, macOS and Linux.
    """

    SWAPPED_CHANNELS = (
        "The microphones no longer place the players where they did in the warm-up.",
        'Choose "Players", and then "Whole warm-up".',
    )
    DUCKING = (
        "The computer turns the microphone down whenever I speak, so I have to wait for it.",
        'Turn off "Audio enhancements" in the microphone\'s sound settings, and end any call.',
        'End any call, and in Control Centre set "Mic Mode" to "Wide Spectrum".',
        'Choose the microphone itself, not the one called "Echo-Cancel", and end any call.',
    )
    PUMPING = (
        "The computer keeps changing the microphone's loudness.",
        'Turn off "Audio enhancements", and any "AGC", in the microphone\'s sound settings.',
        "Quit any program for calls, and turn off automatic gain in the microphone's own.",
        'Turn off "Auto Gain Control" in alsamixer, and any automatic gain in PipeWire or EasyEffects.',
    )
    SUPPRESSION = (
        "The computer seems to be filtering the microphone, which cuts claps and whistles short.",
        'Turn off "Audio enhancements" in the microphone\'s sound settings.',
        'In Control Centre, set "Mic Mode" to "Standard", not "Voice Isolation".',
        "Turn off noise suppression in PipeWire, PulseAudio or EasyEffects.",
    )
    LOUD_NOISE = (
        "A steady noise is drowning the softer sounds.",
        "Turn off the fan, or move the microphone away from it.",
    )
    THUMPS = (
        "Every slap shakes the microphone, and hides other sounds.",
        "Stand the laptop on a folded towel, or beside the table.",
    )
    DOUBLED_MICROPHONE = (
        "Two microphones carry the same sound.",
        "Choose each one once, and check that neither is a mix.",
    )
    SAME_SIDES = (
        "Both sides of the microphone give the same sound, so it cannot tell me where you sit.",
        "Turn on stereo in the computer's sound settings, or plug in a second microphone.",
    )
    DEAD_MICROPHONE = (
        "One microphone is silent.",
        "If somebody was meant to use it, check its plug and its switch.",
    )
    LATE_MICROPHONE = (
        "The sound comes well after the picture, so I am slow to rule, and may miss a false start.",
        "Use the computer's own microphone or one with a cable, not Bluetooth.",
    )
    CHANGING_LAG = (
        "The delay between picture and sound has changed. I follow it, but a race may be too close to call meanwhile.",
        "Join the camera and the microphone by cable, and close other programs.",
    )
    LATE_CAMERA = (
        "The picture comes well after the sound. I allow for that, but am slower to rule.",
        "If the camera is a phone, join it by cable, or lower its picture's size.",
    )
    MIRRORED_PICTURE = (
        "The picture is mirrored, or was during the warm-up. I allow for that.",
        'To be safe, turn off "Mirror" or "Flip" in the camera\'s own program.',
    )
    TURNED_PICTURE = (
        "The picture is upside down or on its side. I allow for that.",
        "To be safe, turn the camera the right way up.",
    )

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def words(self) -> str:
        cause, *cures = self.value
        return f"{cause} {cures[{'win32': 0, 'darwin': 1}.get(sys.platform, 2) % len(cures)]}"


def worst_first(flaws: Collection[Flaw]) -> tuple[Flaw, ...]:
    return tuple(flaw for flaw in Flaw if flaw in flaws)

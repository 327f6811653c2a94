"""The game's effects and music: python -m scripts.sounds.music"""

import numpy as np

from flipper.voice.clips import Folder, at_level

from .instruments import BASS, BRASS, CLARINET, HARP, PIANO, REED, TROMBONE, Wave, played, together
from .library import RATE, Library

EFFECT_DB, MUSIC_DB = -24.0, -29.0  # words at -19 dB are spoken over both
MUSIC_BELOW_HZ = 2400.0  # above it, a clap is heard as in silence

# An eighth note is one beat, and a bar has eight.
MENU_TUNE = """
    E4 G4 C5:2 - A4 G4:2 | A4 G4 E4:2 - C4 E4:2 | F4 A4 C5:2 A4 F4 A4:2 | G4:3 F4 D4:2 -:2
    E4 G4 C5:2 - B4 C5:2 | A4 G4 E4:2 - G4 A4:2 | F4:2 A4:2 G4:2 B4:2 | C5:4 -:4
    A4:2 - A4 C5 A4 F4:2 | G4:2 - G4 C5 G4 E4:2 | F4 E4 D4 E4 F4:2 A4:2 | G4 F#4 G4 A4 B4:2 -:2
    E4 G4 C5:2 - A4 G4:2 | A4 G4 E4:2 - C4 E4:2 | D4 F4 A4:2 G4 F4 D4:2 | C4:4 -:4
"""
MENU_CHORDS = "C C Am Am F F G G  C C Am Am F G C C  F F C C Dm Dm G G  C C Am Am Dm G C -"
CHAMPION_TUNE = """
    G4:1.5 G4:0.5 C5:2 G4:2 E4:2 | A4:1.5 A4:0.5 C5:2 A4:2 F4:2 | G4 A4 G4 E4 C4:2 E4:2 | D4 E4 F4 F#4 G4:3 -
    G4:1.5 G4:0.5 C5:2 G4:2 E4:2 | A4:1.5 A4:0.5 C5:2 D5:2 C5:2 | B4 A4 G4 F4 D4:2 B4:2 | C5:4 -:4
"""
CHAMPION_CHORDS = "C C F F C C G G  C C F F G G C -"
# By name: the bass note, and the chord.
CHORDS = {
    "C": ("C3", "G3+C4+E4"),
    "Dm": ("D3", "A3+D4+F4"),
    "F": ("F3", "A3+C4+F4"),
    "G": ("G3", "G3+B3+D4"),
    "Am": ("A3", "A3+C4+E4"),
    "-": ("-", "-"),
}


def effects() -> dict[str, Wave]:
    fanfare = "G4+E4 G4+E4 G4+E4 C5+G4+E4:2.5 A4+F4:1.5 B4+G4:1.5 C5+G4+E4:5"
    return {
        "flipper": played(REED, "G4+D4 C5+G4+E4:2", 0.12),
        "deal": played(HARP, "C4 E4 D4 F4 E4 G4 C5", 0.065),
        "award": together(played(HARP, "C4 E4 G4 C5+G4", 0.065), 0.6 * played(CLARINET, "-:2 E4+G4:2.5", 0.065)),
        "photo_finish": played(CLARINET, "E4+A3 F4+A3 E4+A3 F4+B3:2", 0.11),
        "slap_off": played(BRASS, "D4+A3 D4+A3 A4+D4:2.5", 0.11),
        "nobody": played(TROMBONE, "E4 Eb4 D4:2", 0.14),
        "wrong": played(REED, "F4 B3:1.6", 0.12),
        "good_take": played(HARP, "E4 A4+E4:1.6", 0.08),
        "try_again": played(CLARINET, "E4 C4 D4:1.4", 0.1),
        "select": played(PIANO, "G4+C4", 0.1),
        "champion": together(played(BRASS, fanfare, 0.13), 0.5 * played(BASS, "-:3 C3:2.5 F3:1.5 G3:1.5 C3:5", 0.13)),
    }


def music() -> dict[str, Wave]:
    return {
        "menu": together(played(CLARINET, MENU_TUNE, 0.27, MUSIC_BELOW_HZ), _oom_pah(MENU_CHORDS, 0.27)),
        "champion": together(played(BRASS, CHAMPION_TUNE, 0.24, MUSIC_BELOW_HZ), _oom_pah(CHAMPION_CHORDS, 0.24)),
    }


def _oom_pah(chords: str, beat_s: float) -> Wave:
    """Each chord has half a bar."""
    halves = [CHORDS[name] for name in chords.split()]
    bass = played(BASS, " ".join(f"{note}:2 -:2" for note, _ in halves), beat_s, MUSIC_BELOW_HZ)
    above = played(PIANO, " ".join(f"-:2 {chord}:1.5 -:0.5" for _, chord in halves), beat_s, MUSIC_BELOW_HZ)
    return together(0.6 * bass, 0.6 * above)


def main() -> None:
    folders: list[tuple[Folder, dict[str, Wave], float]] = [
        ("effects", effects(), EFFECT_DB),
        ("music", music(), MUSIC_DB),
    ]
    for folder, waves, level_db in folders:
        library = Library(folder)
        library.keep_only(set(waves))
        for name, wave in waves.items():
            library.write(name, at_level(wave.astype(np.float32), RATE, level_db), RATE)


if __name__ == "__main__":
    main()

"""Takes people's names out of the names of devices and folders, such as "Anna's iPhone" or "AirPods de Marie".

No list of names could be whole, so only words that are known to be about hardware are kept.
"""

import re

from flipper.doctor.findings import Finding

HIDDEN = "…"
_HARDWARE = """
    acer air airpods alsa amd analog anker apple array asus audio beats bluetooth bose brio built built-in cam camera
    card chicony cirrus codec conexant creative default definition desk device digital display elgato external facetime
    fhd free front full generic hands hands-free hd hda hdmi headphones headset high hp hw hyperx imac in infrared input
    integrated intel internal ipad iphone ir jabra jbl lenovo lifecam line logi logitech macbook mic microphone
    microphones microsoft mini nvidia obs obsbot pch pipewire pnp pro pulse razer realtek rear rgb samson samsung shure
    smart snowball sony sound speaker speakers sst stereo streamcam studio surface synaptics sysdefault technology
    truevision uhd usb uvc video virtual vision webcam wide wireless yeti
"""
_LOADING = "cannot could dll failed file find found importing load module named no not object open shared such symbol"
KNOWN_WORDS = frozenset((_HARDWARE + _LOADING).split())
# A model such as C920 or ALC257, a small number, a trade mark's "(R)", or a system library.
KNOWN_SHAPES = re.compile(r"(?:[A-Z]|ALC|CX)\d{2,4}[a-z]?|\d{3,4}p|\d{1,2}|USB\d|R|TM|lib[\w+-]+\.(?:so|dylib)")


def anonymous(text: str) -> str:
    def screened(word: re.Match[str]) -> str:
        return word[0] if word[0].casefold() in KNOWN_WORDS or KNOWN_SHAPES.fullmatch(word[0]) else HIDDEN

    kept = re.sub(r"lib[\w+-]+\.(?:so|dylib)|[^\s!-/:-@\[-`{-~]+", screened, text)  # all but ASCII's punctuation
    return re.sub(rf"{HIDDEN}(?:[ '/\\:._-]*{HIDDEN})+", HIDDEN, kept)


def shareable_words(finding: Finding) -> str:
    parts = sorted(filter(None, finding.private), key=len, reverse=True)
    if not parts:
        return finding.words
    return re.sub("|".join(map(re.escape, parts)), lambda part: anonymous(part[0]), finding.words)

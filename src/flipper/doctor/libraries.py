"""Whether the libraries load. This module needs none of them."""

from importlib import import_module, metadata

from flipper.doctor.findings import Finding, Remark
from flipper.storage import FROZEN
from flipper.system import has_mediapipe_wheel, library_cure

PACKAGED_OPENCV: Remark = "opencv-python-headless"
OPENCV: Remark = PACKAGED_OPENCV if FROZEN else "opencv-contrib-python"
# By the name that it is installed under: the module that shows that it loads. PortAudio is tried with the microphone.
LIBRARIES: dict[Remark, str] = {
    "numpy": "numpy",
    "soxr": "soxr",
    "pygame-ce": "pygame",
    OPENCV: "cv2",
    "av": "av",
    "mediapipe": "mediapipe",
    "tomlkit": "tomlkit",
}
# These write over the files of a library that Flipper needs.
RIVALS = ("opencv-python", "opencv-python-headless", "opencv-contrib-python-headless", "pygame")
REINSTALL = "Install Flipper again, in a virtual environment of its own"


def check_libraries() -> list[Finding]:
    wanted = [name for name in LIBRARIES if name != "mediapipe" or has_mediapipe_wheel()]
    failures = []
    for name in wanted:
        try:
            _load(LIBRARIES[name])
        except Exception as error:  # noqa: BLE001 - a damaged library may raise anything
            cure = REINSTALL if isinstance(error, ModuleNotFoundError) else library_cure()
            words = f"{name} will not load ({error}). {cure}."
            failures.append(Finding("FAIL", "libraries", words, (name, "will not load")))
    problems: dict[str, Remark] = {
        f"{name} clashes with a library that Flipper needs.": "another library clashes"
        for name in RIVALS
        if name != OPENCV and version_of(name)
    }
    found = f"mediapipe=={version_of('mediapipe')}"
    pins = [line.partition(";")[0].strip() for line in metadata.requires("flipper-dealer") or ()]
    if version_of("mediapipe") and found not in pins:
        problems[f"{found} is not the release that is known to send nothing to Google."] = "wrong release of mediapipe"
    failures += [Finding("FAIL", "libraries", f"{words} {REINSTALL}.", (remark,)) for words, remark in problems.items()]
    return failures or [Finding("ok", "libraries", ", ".join(f"{name} {version_of(name)}" for name in wanted))]


def version_of(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _load(module: str) -> None:
    if module == "mediapipe":
        from flipper.sight.nets import import_mediapipe

        import_mediapipe()
    else:
        import_module(module)

"""Whether the libraries load. This module needs none of them."""

from importlib import import_module, metadata

from flipper.doctor.findings import Finding
from flipper.system import has_mediapipe_wheel, library_cure

# By the name that it is installed under: the module that shows that it loads. PortAudio is tried with the microphone.
LIBRARIES = {
    "numpy": "numpy",
    "soxr": "soxr",
    "pygame-ce": "pygame",
    "opencv-contrib-python": "cv2",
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
            failures.append(Finding("FAIL", "libraries", f"{name} will not load ({error}). {cure}.", (str(error),)))
    problems = [f"{name} clashes with a library that Flipper needs." for name in RIVALS if version_of(name)]
    found = f"mediapipe=={version_of('mediapipe')}"
    pins = [line.partition(";")[0].strip() for line in metadata.requires("flipper-dealer") or ()]
    if version_of("mediapipe") and found not in pins:
        problems.append(f"{found} is not the release that is known to send nothing to Google.")
    failures += [Finding("FAIL", "libraries", f"{words} {REINSTALL}.") for words in problems]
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

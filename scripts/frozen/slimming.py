"""Takes out of the Linux package what its wheels link to and Flipper has no use for.

A library that another links to cannot be left out, so a small one of the same name takes its place.
"""

import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path

# Encoders of H.265, AV1, VP8 and VP9. Flipper writes H.264, and FFmpeg reads all of them with other code. As it
# starts it asks some what they can do, and takes 0 for "nothing".
UNUSED_ENCODERS = ("*.libs/libx265-*", "*.libs/libSvtAv1Enc-*", "*.libs/libaom-*", "*.libs/libvpx-*")
# OpenCV calls it only for large matrices, and its networks never. The reference LAPACK gives the same answers.
OPENCVS_OPENBLAS = "opencv_*.libs/libopenblas*"
SYSTEM = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
REFERENCE_LAPACK = (SYSTEM / "liblapack_pic.a", "-l:libblas.so.3", "-l:libgfortran.so.5", "-lm")
REFERENCE_BLAS = (f"-L{SYSTEM}/blas", f"-Wl,-rpath,{SYSTEM}/blas")  # and not whichever the system prefers


def replace_heavy_libraries(installed: Path) -> None:
    """`installed` is the site-packages of the packager's own environment."""
    for pattern in UNUSED_ENCODERS:
        for library in installed.glob(pattern):
            users = library.parent.glob("libav*")
            _link(library, "".join(f"long {name}(void) {{ return 0; }}\n" for name in _called(library, *users)))
    for library in installed.glob(OPENCVS_OPENBLAS):
        called = _called(library, *installed.glob("cv2/*.so"))
        _link(library, "", *(f"-Wl,--undefined={name}" for name in called), *REFERENCE_BLAS, *REFERENCE_LAPACK)


def strip(folder: Path) -> None:
    """Of what only a debugger reads. The libraries that wheels bundle have none, and strip can damage them."""
    own = [path for path in folder.rglob("*.so*") if not path.is_symlink() and path.parent.suffix != ".libs"]
    subprocess.run(["strip", "--strip-unneeded", *own], check=True)


def _called(library: Path, *users: Path) -> list[str]:
    return sorted({*_symbols("--defined-only", library)} & {*_symbols("--undefined-only", *users)})


def _symbols(which: str, *files: Path) -> Iterator[str]:
    for file in files:
        yield from subprocess.check_output(["nm", "--dynamic", "--just-symbols", which, file], text=True).split()


def _link(library: Path, source: str, *inputs: str | Path) -> None:
    gcc = ["gcc", "-shared", "-fPIC", "-s", "-Wl,--no-undefined", f"-Wl,-soname,{library.name}", "-o", str(library)]
    subprocess.run([*gcc, "-x", "c", "-", "-x", "none", *inputs], input=source, text=True, check=True)

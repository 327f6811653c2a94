"""Gathers the notices of the libraries that the wheels of PyAV, pygame-ce and OpenCV bundle, and do not carry.

They are Debian's copyright files, so gathering needs Debian or Ubuntu. `python notices.py FOLDER` does it there for a
package that is built elsewhere.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUNDLERS = ("av", "pygame-ce", "opencv-python-headless")
# By the Debian package that has its notice: how a library's file is named after any "lib", on all three systems.
# A -dev package keeps its name from one release to the next.
LIBRARIES = {
    "libavcodec-dev": "av(codec|device|filter|format|util)|sw(resample|scale)|opencv_videoio_ffmpeg",
    "libx264-dev": "x264",
    "libx265-dev": "x265",
    "libaom-dev": "aom",
    "libaribb24-dev": "aribb24",
    "libasound2-data": "asound",
    "libavif-dev": "avif",
    "libbluray-dev": "bluray",
    "libbrotli-dev": "brotli",
    "libcjson-dev": "cjson",
    "libc6": "mvec|iconv|intl",
    "libdav1d-dev": "dav1d",
    "libdrm-common": "drm",
    "libfontconfig-dev": "fontconfig",
    "libfreetype-dev": "freetype",
    "gcc-12-base": r"gcc_s|stdc\+\+|gfortran|quadmath",
    "libgmp-dev": "gmp",
    "libgnutls28-dev": "gnutls",
    "libharfbuzz-dev": "harfbuzz",
    "libhwy-dev": "hwy",
    "libidn2-dev": "idn2",
    "libjpeg-dev": "jpeg",
    "libjxl-dev": "jxl",
    "liblapack-dev": "openblas",  # which slimming.py makes of it
    "liblcms2-dev": "lcms2",
    "liblzma-dev": "lzma",
    "libmbedtls-dev": "mbedcrypto",
    "libmp3lame-dev": "mp3lame",
    "mingw-w64-common": "winpthread",
    "nettle-dev": "nettle|hogweed",
    "libogg-dev": "ogg",
    "libopencore-amrnb-dev": "opencore-amr",
    "libopenh264-dev": "openh264",
    "libopenjp2-7-dev": "openjp2",
    "libopus-dev": "opus",
    "libp11-kit-dev": "p11-kit",
    "libpng-dev": "png",
    "libportmidi-dev": "portmidi",
    "librav1e-dev": "rav1e",
    "librist-dev": "rist",
    "libsdl2-dev": r"SDL2\b",
    "libsdl2-image-dev": "SDL2_image",
    "libsdl2-mixer-dev": "SDL2_mixer",
    "libsdl2-ttf-dev": "SDL2_ttf",
    "libsnappy-dev": "snappy",
    "libsodium-dev": "sodium",
    "libsoxr-dev": "soxr",
    "libspeex-dev": "speex",
    "libsrt-gnutls-dev": "srt",
    "libssh-dev": "ssh",
    "libssl-dev": "ssl|crypto",
    "libsvtav1enc-dev": "SvtAv1Enc",
    "libtasn1-6-dev": "tasn1",
    "libtheora-dev": "theora",
    "libtiff-dev": "tiff",
    "libtwolame-dev": "twolame",
    "libunistring-dev": "unistring",
    "libvorbis-dev": "vorbis",
    "libvpx-dev": "vpx",
    "libwavpack-dev": "wavpack",
    "libwebp-dev": "webp|sharpyuv",
    "libx11-dev": "X11",
    "libxau-dev": "Xau",
    "libxcb1-dev": "xcb",
    "libxdmcp-dev": "Xdmcp",
    "libxmp-dev": "xmp",
    "libzmq3-dev": "zmq",
    "zlib1g-dev": r"z\b|zlib",
}
LICENCE_TEXTS = Path("/usr/share/common-licenses")  # which those files point to


def is_bundled(file: Path) -> bool:
    """A library of its own, and not a module of Python."""
    return file.suffix in (".dll", ".dylib") or file.parent.suffix == ".libs"


def notice_for(file: Path, folder: Path) -> Path | None:
    name = file.name.removeprefix("lib")
    found = (folder / f"{package}.txt" for package, pattern in LIBRARIES.items() if re.match(pattern, name))
    return next(filter(Path.is_file, found), None)


def gather(folder: Path) -> None:
    """Those that are not in the folder yet, as far as this system's packages have them."""
    if not shutil.which("apt-get"):
        return
    shutil.copytree(LICENCE_TEXTS, folder / LICENCE_TEXTS.name, dirs_exist_ok=True)
    wanted = [package for package in LIBRARIES if not (folder / f"{package}.txt").exists()]
    if not wanted:
        return
    known = subprocess.run(["apt-cache", "show", *wanted], capture_output=True, text=True, check=False).stdout
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.call(["apt-get", "-qq", "download", *{*re.findall(r"(?m)^Package: (.*)", known)}], cwd=scratch)
        for archive in Path(scratch).glob("*.deb"):
            package = archive.name.partition("_")[0]
            subprocess.run(["dpkg-deb", "--extract", archive, archive.with_suffix("")], check=True)
            if (notice := archive.with_suffix("") / "usr/share/doc" / package / "copyright").is_file():
                shutil.copyfile(notice, folder / f"{package}.txt")


if __name__ == "__main__":
    gather(Path(sys.argv[1]))

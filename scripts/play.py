"""Sets Flipper up, the first time, and runs it with these arguments."""

import os
import signal
import subprocess
import sys

from setting_up import PLAY_NEEDS, set_up


def main() -> int:
    command = [str(set_up(PLAY_NEEDS)), "-m", "flipper", *sys.argv[1:]]
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches the game too, and is the game's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())

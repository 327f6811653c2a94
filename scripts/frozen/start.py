"""The script that PyInstaller freezes."""

import sys

from flipper.cli.frozen import main

if __name__ == "__main__":
    sys.exit(main())

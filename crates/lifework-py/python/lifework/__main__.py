"""The `life` command, which `python -m lifework` runs too."""

import signal
import sys

from . import _native


def main() -> int:
    # The command answers Ctrl-C itself, unless that was being ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["life", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

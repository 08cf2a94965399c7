"""The `life` command, which `python -m lifework` runs too."""

import signal
import sys

from . import _native


def _expanded_arguments() -> list[str]:
    """The arguments with their wildcards expanded. Only the raw command line shows what was quoted."""
    given = sys.argv[1:]
    start = len(sys.orig_argv) - len(given)
    # A debugger or a notebook sets arguments of its own.
    return _native.process_arguments()[start:] if sys.orig_argv[start:] == given else given


def main() -> int:
    # The command answers Ctrl-C itself, unless that was being ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["life", *(_expanded_arguments() if sys.platform == "win32" else sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())

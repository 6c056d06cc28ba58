"""The `halfsaid` command line, built with Typer. Its commands only parse, call and print.

`main` is the entry point. It runs `play` if no command is named, and prints errors without a
traceback.
"""

import io
import os
import sys

from halfsaid.errors import HalfsaidError

_OWN_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")


def main() -> None:
    from halfsaid.cli.app import app
    from halfsaid.cli.console import WordedError, err

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that lacks emoji should still show the rest of the line.
            stream.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    first = arguments[0] if arguments else "-"
    if first.startswith("-") and first not in _OWN_OPTIONS:
        arguments.insert(0, "play")
    try:
        app(arguments, prog_name="halfsaid")
    except HalfsaidError as error:
        err.print(str(error) if isinstance(error, WordedError) else f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        err.print(f"Error: {where}{error.strerror or error}")
        sys.exit(1)

"""Runs the command line for `python -m halfsaid`."""

from halfsaid.cli import main

if __name__ == "__main__":
    main()

"""`halfsaid score`: works out the points of rounds that were played elsewhere.

It reads one round a line as JSON, and prints a line of JSON for each: its points, or an error.
"""

import json
from pathlib import Path
from typing import Annotated

import typer

from halfsaid.cli.console import err
from halfsaid.engine.outside_round import tally
from halfsaid.errors import HalfsaidError


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object but refuse a repeated key, of which `json` would keep only the last."""
    data: dict[str, object] = {}
    for key, value in pairs:
        if key in data:
            raise HalfsaidError(f"{key!r} is given twice.")
        data[key] = value
    return data


def _score_line(line: str) -> dict[str, dict[str, int] | str]:
    try:
        return {"points": tally(json.loads(line, object_pairs_hook=_without_repeats))}
    except (ValueError, RecursionError) as error:
        return {"error": f"The line is not JSON: {error}"}
    except HalfsaidError as error:
        return {"error": str(error)}


def score(rounds: Annotated[Path, typer.Argument(help="JSON Lines: one round a line.")]) -> None:
    """Score rounds that were played elsewhere. Exits 1 if any was illegal."""
    from halfsaid.files.text import read_text

    # `splitlines` would also split at Unicode's other line ends, which a name may hold.
    lines = read_text(rounds).split("\n")
    results = [_score_line(line) for line in lines if line.strip()]
    if not results:
        err.print(f"{rounds} holds no rounds.")
    for result in results:
        print(json.dumps(result))
    raise typer.Exit(any("error" in result for result in results))

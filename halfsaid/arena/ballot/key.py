"""The ballot key: a file that records what each ballot, a page on which one person votes, asked.

It gives the answers away, so it stays in the folder of `halfsaid lab`, where the clues came from.
"""

from typing import Literal

from pydantic import BaseModel, ValidationError

from halfsaid.arena.ballot.file_names import CLUES, KEY
from halfsaid.arena.ballot.lab_folder import LabFolder
from halfsaid.errors import HalfsaidError
from halfsaid.files.text import read_text
from halfsaid.home import write_atomically


class BallotQuestion(BaseModel, frozen=True):
    strategy: str
    deal: int
    clue: str
    # The cards on the table, in the order in which the ballot shows their pictures.
    cards: tuple[str, ...]
    # The decoys that the voter is told are their own, and cannot vote for.
    own: tuple[str, ...]


Ballots = dict[str, list[BallotQuestion]]


class _Key(BaseModel):
    format: Literal[1]
    ballots: Ballots


def read_key(lab: LabFolder) -> Ballots:
    """Each ballot's questions, by its name. The lab's clues must not have changed since."""
    if not (path := lab.path / KEY).exists():
        return {}
    try:
        ballots = _Key.model_validate_json(read_text(path)).ballots
    except ValidationError:
        raise HalfsaidError(f"{path} is damaged, or was written by a newer Halfsaid.") from None
    for questions in ballots.values():
        for asked in questions:
            clue = lab.clues.get((asked.strategy, asked.deal))
            if not clue or (clue.text, sorted(clue.table)) != (asked.clue, sorted(asked.cards)):
                raise HalfsaidError(
                    f"{lab.path / CLUES} has changed since the ballots were written: they ask "
                    f"about {asked.clue!r:.80}, of {asked.strategy} in deal {asked.deal}. "
                    "Put that file back."
                )
    return ballots


def write_key(lab: LabFolder, ballots: Ballots) -> None:
    write_atomically(lab.path / KEY, _Key(format=1, ballots=ballots).model_dump_json() + "\n")

"""The rules of the five games, the match loop and game records. Standard library only."""

from halfsaid.engine.dibs_view import DibsView, Event, Space
from halfsaid.engine.dixit_view import DixitView, Reveal
from halfsaid.engine.errors import IllegalMove, MalformedMove, RecordError, RulesError
from halfsaid.engine.game import REFEREE, Actor, Outcome, View
from halfsaid.engine.match import Bot, Match, Reasoned
from halfsaid.engine.moves import (
    Accept,
    Ballot,
    Call,
    Challenge,
    Choose,
    Confer,
    Give,
    Insist,
    Lock,
    Move,
    Name,
    Remove,
    Stop,
    Tell,
    Vote,
    Withdraw,
)
from halfsaid.engine.record import Record
from halfsaid.engine.rules import GAMES, Rules

__all__ = [
    "GAMES",
    "REFEREE",
    "Accept",
    "Actor",
    "Ballot",
    "Bot",
    "Call",
    "Challenge",
    "Choose",
    "Confer",
    "DibsView",
    "DixitView",
    "Event",
    "Give",
    "IllegalMove",
    "Insist",
    "Lock",
    "MalformedMove",
    "Match",
    "Move",
    "Name",
    "Outcome",
    "Reasoned",
    "Record",
    "RecordError",
    "Remove",
    "Reveal",
    "Rules",
    "RulesError",
    "Space",
    "Stop",
    "Tell",
    "View",
    "Vote",
    "Withdraw",
]

"""Why the engine refuses something."""

from halfsaid.errors import HalfsaidError


class RulesError(HalfsaidError):
    """No game can be played with these rules and cards."""


class MalformedMove(HalfsaidError):
    """This is not a move in any position."""


class IllegalMove(HalfsaidError):
    """This is a move, but not one that this actor may make now."""


class RecordError(HalfsaidError):
    """A record is damaged, or was written by a newer version."""

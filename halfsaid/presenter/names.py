"""What the players are called, to one of them or to an onlooker."""

from typing import Any, NamedTuple

from halfsaid.engine import Actor
from halfsaid.presenter.catalogue import listed, say


class Names(NamedTuple):
    by_seat: tuple[str, ...]
    # The reader's seat.
    you: int | None = None

    def of(self, *actors: Actor) -> dict[str, Any]:
        """A message's values for them: `who` and `whose`, and `Who` and `Whose` to begin with."""
        values: dict[str, Any] = {"you": actors == (self.you,)}
        for case in ("who", "Who"):
            values[case] = listed(self._name(actor, case) for actor in actors)
            values[f"{case}se"] = say(f"name.{case}se", **values)
        return values

    def whom(self, *actors: Actor) -> str:
        """Within a sentence: "you and Sage"."""
        return listed(self._name(actor, "who") for actor in actors)

    def label(self, *actors: Actor) -> str:
        """Standing alone, or to begin a sentence: "You and Sage"."""
        return listed(self._name(actor, "Who") for actor in actors)

    def _name(self, actor: Actor, case: str) -> str:
        if isinstance(actor, int) and actor != self.you:
            return self.by_seat[actor]
        return say(f"name.{case}", you=actor == self.you)

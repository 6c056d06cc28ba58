"""What the players are called in messages, where the one who is reading is "you".

An actor is a seat or the Dibs referee. `say` looks the wording up by key.
"""

from typing import Any, NamedTuple

from halfsaid.engine import Actor
from halfsaid.languages.wording import Listing
from halfsaid.presenter.catalogue import listed, say


class Names(NamedTuple):
    by_seat: tuple[str, ...]
    # The reader's seat, or None for an onlooker.
    you: int | None = None

    def of(self, *actors: Actor) -> dict[str, Any]:
        """The values with which a message names these actors.

        They are `who` and `whose`, `Who` and `Whose` for the start of a sentence, `you`, which says
        whether the reader alone is meant, and `with_you`, whether they are among those meant.
        """
        values: dict[str, Any] = {"you": actors == (self.you,), "with_you": self.you in actors}
        for case in ("who", "Who"):
            values[case] = who = listed(self._name(actor, case) for actor in actors)
            # It keeps the names, for a language that says "the card of Ember".
            values[f"{case}se"] = Listing(say(f"name.{case}se", **values), who.words)
        return values

    def whom(self, *actors: Actor) -> str:
        """Names the actors within a sentence: "you and Sage"."""
        return listed(self._name(actor, "who") for actor in actors)

    def label(self, *actors: Actor) -> str:
        """Names the actors on their own, or at the start of a sentence: "You and Sage"."""
        return listed(self._name(actor, "Who") for actor in actors)

    def _name(self, actor: Actor, case: str) -> str:
        if isinstance(actor, int) and actor != self.you:
            return self.by_seat[actor]
        # The message reads "you" for the reader, and otherwise "the referee".
        return say(f"name.{case}", you=actor == self.you)

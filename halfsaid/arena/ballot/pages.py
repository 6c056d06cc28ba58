"""A ballot as one file, since a phone opens a file without the folder around it."""

import base64
import io
from collections.abc import Sequence

import jinja2

from halfsaid.arena.ballot.key import BallotQuestion
from halfsaid.cards.decks import Deck
from halfsaid.cards.pictures import open_picture

_LONGEST_SIDE = 720


class Pages:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._pictures: dict[str, str] = {}
        self._template = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "page"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        ).get_template("ballot.html")

    def page(self, ballot: str, questions: Sequence[BallotQuestion]) -> str:
        """It has no strategy, deal, card's name or note, and pictures stand as first shown."""
        shown = list(dict.fromkeys(card for asked in questions for card in asked.cards))
        data = {
            "ballot": ballot,
            "questions": [
                {
                    "clue": asked.clue,
                    "pictures": [shown.index(card) for card in asked.cards],
                    "own": sorted(asked.cards.index(card) for card in asked.own),
                }
                for asked in questions
            ],
            "pictures": [self.picture(card) for card in shown],
        }
        return self._template.render(data=data, count=len(questions), own=len(questions[0].own))

    def picture(self, card: str) -> str:
        if card not in self._pictures:
            copy = io.BytesIO()
            open_picture(self._deck[card].path, _LONGEST_SIDE).save(copy, "WEBP", quality=72)
            encoded = base64.b64encode(copy.getvalue()).decode("ascii")
            self._pictures[card] = f"data:image/webp;base64,{encoded}"
        return self._pictures[card]

"""A ballot as one file, since a phone opens a file without the folder around it."""

from collections.abc import Mapping, Sequence

import jinja2

from halfsaid.arena.ballot.key import BallotQuestion

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def page(ballot: str, questions: Sequence[BallotQuestion], pictures: Mapping[str, str]) -> str:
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
        "pictures": [pictures[card] for card in shown],
    }
    template = _TEMPLATES.get_template("ballot.html")
    return template.render(data=data, count=len(questions), own=len(questions[0].own))

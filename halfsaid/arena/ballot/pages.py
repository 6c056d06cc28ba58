"""Makes a ballot: the web page on which a person picks the storyteller's card for each clue.

The pictures are inside the one HTML file, since a phone opens a file without the folder around it.
"""

from collections.abc import Mapping, Sequence

import jinja2

from halfsaid.arena.ballot.key import BallotQuestion

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "page"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def page(
    ballot: str,
    questions: Sequence[BallotQuestion],
    pictures: Mapping[str, str],
    *,
    asks_good: bool,
) -> str:
    """The HTML of the ballot with this name. `pictures` has a data URL for each card.

    Its source gives no answer away: it has no strategy, deal, card name or note, and the pictures
    are numbered in the order in which they are first shown. For that reason `asks_good` has the
    rater tick every picture that the clue is good for, and does not show which one counts.
    """
    shown = list(dict.fromkeys(card for asked in questions for card in asked.cards))
    data = {
        "ballot": ballot,
        "asksGood": asks_good,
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

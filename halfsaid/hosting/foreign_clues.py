"""Finds the rounds that a person may have lost only by telling in another language."""

from halfsaid.cards.recognising import other_language
from halfsaid.engine import DixitView, Record, View
from halfsaid.hosting.stand_ins import people_in
from halfsaid.languages import ENGLISH


def foreign_clues(record: Record, view: View) -> dict[int, str]:
    """By round, from 1, the language of each such clue whose card no one found."""
    if not isinstance(view, DixitView):
        return {}
    setup = record.about.get("setup")
    game = str(setup.get("language", ENGLISH)) if isinstance(setup, dict) else ENGLISH
    people = people_in(record)
    return {
        number: language
        for number, reveal in enumerate(view.history, 1)
        if reveal.card and reveal.storyteller in people
        if not any(reveal.card in votes for votes in reveal.votes)
        if (language := other_language(reveal.clue, game))
    }

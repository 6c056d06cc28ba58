"""What the person did in one game, counted for the statistics."""

from collections import Counter

from halfsaid.engine import DibsView, DixitView, Match
from halfsaid.solo.characters import PERSON
from halfsaid.solo.stand_ins import steps_missed


def count_moves(match: Match) -> Counter[str]:
    """Dixit: told, split, guessed, found, gave, fooled. Dibs: called, counted, challenged, caught.

    `split` counts the clues that some found but not all, and `fooled` the votes on decoys.
    `counted` is the calls that stood, and `caught` the challenges that stopped a call.
    Party has only `voted`, and `joined` for the votes that scored with a crowd.
    A round or turn in which a bot moved for the person is left out.
    """
    view, missed = match.view(PERSON), steps_missed(match.record, PERSON)
    if isinstance(view, DixitView):
        rounds = (reveal for number, reveal in enumerate(view.history, 1) if number not in missed)
        return +_with_pictures(view._replace(history=tuple(rounds)))
    assert isinstance(view, DibsView)
    events = tuple(event for event in view.history if event.turn not in missed)
    return +_with_categories(view._replace(history=events))


def _with_pictures(view: DixitView) -> Counter[str]:
    count: Counter[str] = Counter()
    for reveal in view.history:
        if view.rules.kind.with_crowd:
            count["voted"] += 1
            count["joined"] += reveal.points[PERSON] > 0
            continue
        if reveal.storyteller == PERSON:
            count["told"] += 1
            count["split"] += any(award.reason == "told" for award in reveal.awards)
            continue
        if reveal.votes[PERSON]:
            count["guessed"] += 1
            count["found"] += reveal.card in reveal.votes[PERSON]
        for card, owner in zip(reveal.table, reveal.owners, strict=True):
            if owner == PERSON:
                count["gave"] += 1
                count["fooled"] += sum(card in votes for votes in reveal.votes)
    return count


def _with_categories(view: DibsView) -> Counter[str]:
    count: Counter[str] = Counter()
    doubted = False
    for event in view.history:
        mine = event.actor == PERSON
        if event.kind == "call":
            count["called"] += mine
            doubted = False
        elif event.kind == "challenge":
            count["challenged"] += mine
            doubted = mine
        elif event.kind in ("place", "flip", "keep", "lock"):
            count["counted"] += mine
        elif event.kind == "withdraw" or event.upheld is False:
            count["caught"] += doubted
    return count

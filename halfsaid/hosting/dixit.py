"""Reads a game with pictures: the host's clues, decoys and votes, and the bots' thinking.

The counts go into a save's summary, for the statistics. A "reveal" is a finished round, and
`PERSON` is the host's seat.
"""

from collections import Counter
from collections.abc import Iterator

from halfsaid.engine import DixitView, Match, Tell, Vote
from halfsaid.hosting.characters import PERSON
from halfsaid.hosting.history import History, Thought
from halfsaid.hosting.stand_ins import steps_missed


class DixitHistory(History):
    def __init__(self, match: Match) -> None:
        view = match.view(PERSON)
        assert isinstance(view, DixitView)
        self._record, self.reveals = match.record, view.history
        self.step = len(view.history) + (not match.outcome())

    def move_counts(self) -> Counter[str]:
        """Count what the host did, leaving out the rounds in which a bot moved for them.

        `split` counts the clues that some found but not all, and `fooled` the votes on their
        decoys. Party, where points are for voting as others do, has only `voted`, and `joined` for
        the votes that scored.
        """
        count, missed = Counter[str](), steps_missed(self._record, PERSON)
        for reveal in (each for at, each in enumerate(self.reveals, 1) if at not in missed):
            if self._record.rules.kind.with_crowd:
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
        # The unary plus drops the counts that are zero.
        return +count

    def thoughts(self) -> Iterator[Thought]:
        number = 0
        for actor, move, note in self._record.entries:
            number += isinstance(move, Tell)
            # A bot's reasons for its decoy stay secret: they could speak of the rest of its hand.
            if note and number <= len(self.reveals) and isinstance(move, Tell | Vote):
                yield Thought(number, actor, move, note)

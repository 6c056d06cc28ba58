"""Writes ballots: for each person (a rater), a web page on which to vote on clues.

The clues come from the folder of `halfsaid lab`, which had several strategies give a clue for the
same hands. The key, which says what every ballot asked, stays in the lab's folder.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from halfsaid.arena.ballot.assignment import assign, hands_needed
from halfsaid.arena.ballot.key import read_key, write_key
from halfsaid.arena.ballot.lab_folder import LabClue, LabFolder, check_one_run, read_lab
from halfsaid.arena.ballot.pages import page
from halfsaid.arena.report import make_folder, picture_url
from halfsaid.cards.deck_locations import AsDealt, Source, places_of, why_gone
from halfsaid.cards.decks import Deck, load_deck
from halfsaid.errors import HalfsaidError
from halfsaid.files.folders import changing, finish_change
from halfsaid.home import write_atomically
from halfsaid.progress import SILENT, Progress
from halfsaid.seeds import derive_seed

# A ballot has about this many clues, unless --clues is given.
_USUAL_CLUES = 30
# These are the size in pixels and the WebP quality of a ballot's pictures.
_LONGEST_SIDE, _QUALITY = 720, 72
# With more questions than this, the key would be too large to read back.
_MOST_QUESTIONS = 100_000
# A ballot's name ends in a random code. It has no vowels, so that it spells no word, and no digits,
# so that a spreadsheet does not take it for a number.
_CODE_LETTERS = "bcdfghjkmnpqrstvwxz"


class WrittenBallots(NamedTuple):
    files: list[Path]
    clues_each: int
    strategies: list[str]
    hands: int
    # The fewest and the most votes that a clue will get.
    votes: tuple[int, int]


def write_ballots(
    folder: Path,
    out: Path,
    *,
    raters: int | None = None,
    clues: int | None = None,
    votes: int | None = None,
    strategies: str | None = None,
    deck: Source = None,
    seed: int = 0,
    ask_good: bool = False,
    progress: Progress = SILENT,
) -> WrittenBallots:
    """Does `halfsaid ballot write`, given its options. Earlier ballots stay in the key."""
    for option, value in {"raters": raters, "clues": clues, "votes": votes}.items():
        if value is not None and value < 1:
            raise HalfsaidError(f"--{option} must be 1 or more, not {value}.")
    lab = read_lab(folder)
    key, names = read_key(lab), _strategies(lab, strategies)
    hands = _common_hands(lab, names)
    check_one_run(lab)
    wanted = votes or lab.voters
    raters = raters or len(names) * wanted
    # `each` is the number of clues on a ballot. By default it is a multiple of the number of
    # strategies, unless there are too few hands.
    each = clues or min(math.ceil(_USUAL_CLUES / len(names)) * len(names), len(hands))
    if each > len(hands):
        raise HalfsaidError(
            f"--clues is {each:,}, but the strategies have {len(hands):,} hands in common, and no "
            "rater may see a hand twice."
        )
    if raters * each + sum(map(len, key.values())) > _MOST_QUESTIONS:
        raise HalfsaidError(f"A lab's ballots may ask for {_MOST_QUESTIONS:,} votes in all.")
    # If a command was killed as it moved new files into the folder, this moves the rest of them.
    finish_change(out)
    if out.is_dir() and any(not path.name.startswith(".") for path in out.iterdir()):
        raise HalfsaidError(
            f"{out} is not empty. Raters must get nothing but ballots, so choose a new --out."
        )
    if raters < len(names) * wanted:
        progress.notice(
            f"To give every clue {wanted} votes takes {len(names) * wanted} raters, and there "
            f"are {raters}. Fewer --strategies would need fewer."
        )
    hands = hands[: hands_needed(len(names), raters, each, wanted)]
    # The seed depends on the answers too, so that nobody without them can repeat the shuffles.
    rng = random.Random(derive_seed(seed, len(key), raters, each, hands, size=32))
    ballots = {
        f"rater-{number:03}-{''.join(rng.choices(_CODE_LETTERS, k=8))}": questions
        for number, questions in enumerate(
            assign(hands, raters, each, lab.ruled_out, rng), len(key) + 1
        )
    }
    cards = sorted({card for some in ballots.values() for asked in some for card in asked.cards})
    pictures = _pictures(_deck(lab, deck, cards, progress), cards, progress)
    make_folder(out)
    files = [out / f"{ballot}.html" for ballot in ballots]
    # The files are written in a draft folder, and all move into `out` when the block ends.
    with changing(out) as draft:
        for done, (file, ballot) in enumerate(zip(files, ballots, strict=True), 1):
            html = page(ballot, ballots[ballot], pictures, asks_good=ask_good)
            write_atomically(draft / file.name, html)
            progress.step("Writing the ballots", done, len(files))
        # The key is written before the ballots appear, so that no ballot is ever without it.
        write_key(lab, key | ballots)
    asked = Counter((q.strategy, q.deal) for questions in ballots.values() for q in questions)
    counts = [asked[clue.strategy, clue.deal] for hand in hands for clue in hand]
    return WrittenBallots(
        files=files,
        clues_each=each,
        strategies=names,
        hands=len(hands),
        votes=(min(counts), max(counts)),
    )


def _strategies(lab: LabFolder, wanted: str | None) -> list[str]:
    known = lab.strategies
    if wanted is None:
        return known
    names = [wanted] if wanted in known else [name.strip() for name in wanted.split(",")]
    for name in names:
        if name not in known:
            raise HalfsaidError(
                f"{lab.path} has no strategy {name!r:.80}. It has {', '.join(known)}."
            )
    return list(dict.fromkeys(names))


def _common_hands(lab: LabFolder, names: Sequence[str]) -> list[list[LabClue]]:
    """For each hand that all the named strategies gave a clue for, those clues."""
    deals = sorted({deal for _, deal in lab.clues})
    common = [deal for deal in deals if all((name, deal) in lab.clues for name in names)]
    if not common:
        raise HalfsaidError("No hand has a clue of every strategy. Name fewer with --strategies.")
    return [[lab.clues[name, deal] for name in names] for deal in common]


def _pictures(deck: Deck, cards: Sequence[str], progress: Progress) -> dict[str, str]:
    """Each card's picture, as a data URL."""
    pictures = {}
    for done, card in enumerate(cards, 1):
        pictures[card] = picture_url(deck[card].path, _LONGEST_SIDE, _QUALITY)
        progress.step("Copying the pictures", done, len(cards))
    return pictures


def _deck(lab: LabFolder, moved: Source, cards: Sequence[str], progress: Progress) -> Deck:
    """The deck that the lab used. `moved` is where it is now, if the user has said."""
    if not moved and (gone := why_gone(lab.deck)):
        raise HalfsaidError(f"{gone} Say where it is with --deck.")
    deck = load_deck(AsDealt(places_of(moved or lab.deck), tuple(cards)), progress)
    if missing := sorted(set(cards) - set(deck.ids)):
        raise HalfsaidError(
            f"The deck {deck.name} has no card {missing[0]!r:.80}. Give the lab's deck as --deck."
        )
    return deck

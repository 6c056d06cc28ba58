"""Lets the lab, which compares clue strategies, judge clues that were made outside Halfsaid.

`write_hands` exports the storyteller's hand of each numbered deal, for a person or a model to fill
in. `read_clues` reads a spreadsheet of cards and clues back, as if a strategy had told them.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from halfsaid.arena.failures import Failure
from halfsaid.arena.lab.deals import Deal, seed_for
from halfsaid.arena.lab.summary import ClueFile
from halfsaid.arena.lab.tellers import Answers, Told, most_failures
from halfsaid.cards.decks import Deck
from halfsaid.cards.ids import CardFinder
from halfsaid.engine import Tell
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.files.spreadsheets import Row, read_spreadsheet, write_spreadsheet

_HAND_COLUMNS = ("deal", "hand", "pictures", "card", "clue")


def write_hands(path: Path, deals: Sequence[Deal], deck: Deck) -> None:
    """Writes the hands, with `card` and `clue` left to fill in. Answers are never written over."""
    if path.suffix.lower() != ".csv":
        raise HalfsaidError(f"The hands are written as CSV, so name a .csv file, not {path}.")
    if path.exists() and not _is_unanswered(path):
        raise HalfsaidError(f"{path} exists, and holds more than unanswered hands. Name another.")
    hands = ((deal.number, deal.hand) for deal in deals)
    rows = (
        (number, ";".join(hand), ";".join(str(deck[card].path) for card in hand), "", "")
        for number, hand in hands
    )
    write_spreadsheet(path, _HAND_COLUMNS, rows)


def _is_unanswered(path: Path) -> bool:
    try:
        return not any(row["card"] or row["clue"] for row in read_spreadsheet(path, _HAND_COLUMNS))
    except HalfsaidError:
        return False


def read_clues(
    name: str, path: Path, deck: Deck, deals: Sequence[Deal], max_failures: int | None
) -> dict[str, Answers]:
    """The file's clues, by strategy. If its `strategy` column has several values, each is one."""
    rows = read_spreadsheet(
        path, ("card", "clue"), ("deal", "hand", "strategy"), {"card": ("target",)}
    )
    if not any(row["clue"] for row in rows):
        raise HalfsaidError(f"{path} has no clues. Each row needs a card and a clue for it.")
    groups, finder = defaultdict(list), CardFinder(deck.ids, deck.aliases)
    for row in rows:
        groups[row["strategy"]].append(row)
    answers = {}
    for strategy, some in groups.items():
        own = f"{name}:{strategy}" if strategy and len(groups) > 1 else name
        if any(row["deal"] for row in some):
            answers[own] = _for_their_deals(own, some, finder, deals)
        else:
            moves = [_move(row, finder) for row in some]
            answers[own] = share_out(moves, deals, again=True)
        made = answers[own]
        made.file, failed = str(path), len(made.failures)
        # A strategy that is stopped has failed too often, and is not judged.
        made.stopped = failed > most_failures(failed + len(made.told), max_failures)
        made.stopped |= bool(failed and not made.told)
    return answers


def _move(row: Row, finder: CardFinder) -> Tell:
    if (card := finder.find(row["card"])) is None:
        named = row["card"]
        raise row.error(f"the deck has no card {named!r:.80}" if named else "the card is empty")
    try:
        check_text(row["clue"], "clue")
    except HalfsaidError as error:
        raise row.error(error) from None
    return Tell(row["clue"], card)


def _for_their_deals(
    name: str, rows: Sequence[Row], finder: CardFinder, deals: Sequence[Deal]
) -> Answers:
    """Reads rows that each name the deal that they answer.

    A row that was left empty or is wrong counts as a failure, as a strategy's illegal move does.
    """
    answers, seen = Answers(rows=len(rows)), set()
    for row in rows:
        if (number := _deal_number(row)) in seen:
            raise row.error(
                f"deal {number} is answered twice. Tell the answers apart in a 'strategy' column"
            )
        seen.add(number)
        if number > len(deals):
            continue
        deal = deals[number - 1]
        hand = deal.hand
        if row["hand"] and set(map(finder.find, row.items("hand"))) != set(hand):
            raise row.error(
                f"this is not the hand of deal {number}. Give the --deck, --game, --players and "
                "--seed that the hands were exported with, or remove the column 'deal'"
            )
        try:
            if (move := _move(row, finder)).card not in hand:
                raise row.error(f"the card {move.card!r} is not in the hand of deal {number}")
            answers.told[number] = Told(deal, move, None)
        except HalfsaidError as error:
            answers.failures[number] = Failure(name, "illegal", str(error), "")
    return answers


def _deal_number(row: Row) -> int:
    # A spreadsheet may have saved deal 3 as "3.0".
    digits = row["deal"].removesuffix(".0")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits)):
        raise row.error(f"a deal is a whole number from 1, not {row['deal']!r:.40}")
    return int(digits)


def share_out(moves: Sequence[Tell], deals: Sequence[Deal], *, again: bool) -> Answers:
    """Shares out clues that name no deal, at most one to each deal.

    A clue goes to a hand that holds its card. Where there is none, the card is swapped in. If there
    are more deals than clues, clues are told again with `again`, and otherwise those deals get
    none.
    """
    rng = random.Random(seed_for(deals[0].seed, "rows"))
    # The clues are drawn before the hands are seen, so that each has the same chance.
    drawn = rng.sample(moves, min(len(moves), len(deals)))
    by_card: dict[str | None, list[Tell]] = defaultdict(list)
    for move in drawn:
        by_card[move.card].append(move)
    untold = {card: list(some) for card, some in by_card.items()}
    hands, chosen = {deal.number: deal.hand for deal in deals}, dict[int, Tell]()
    for number, hand in hands.items():
        # Of the cards in this hand, the one with the most clues still waiting is served.
        if spare := max((untold.get(card, []) for card in hand), key=len):
            chosen[number] = spare.pop()
    left = [move for some in untold.values() for move in some]
    for number, hand in hands.items():
        if number not in chosen and (left or again):
            held = [move for card in hand for move in by_card.get(card, ())]
            chosen[number] = left.pop() if left else rng.choice(held or drawn)
    told = {
        deal.number: Told(deal.holding(str(chosen[deal.number].card)), chosen[deal.number], None)
        for deal in deals
        if deal.number in chosen
    }
    return Answers(told, rows=len(moves), cards=frozenset(str(move.card) for move in moves))


def account_for(name: str, answers: Answers, deals: Sequence[Deal]) -> ClueFile:
    """What became of a file's rows in these deals."""
    assert answers.file
    told = [deal for deal in deals if deal.number in answers.told]
    playable = len(told)
    if (cards := answers.cards) is not None:
        playable = sum(not cards.isdisjoint(deal.hand) for deal in deals)
    return ClueFile(
        name=name,
        file=answers.file,
        rows=answers.rows,
        unused=max(0, answers.rows - len(told) - len(answers.failures)),
        swapped=sum(answers.told[deal.number].deal != deal for deal in told),
        coverage=playable / len(deals),
    )

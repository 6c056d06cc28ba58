"""The five rule sets, as data, and the variants chosen for one game.

A `RuleSet` is what is fixed about a game. `Rules` adds one match's players and its variants, which
are the optional rules. A decoy is a card given by someone other than the storyteller.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, NewType

from halfsaid.engine.errors import RulesError
from halfsaid.engine.families import Family
from halfsaid.languages.message import Message

_MOST_ROUNDS = 1000
# `Rules` as JSON data, which `Rules.from_json` reads.
StoredRules = NewType("StoredRules", dict[str, object])


@dataclass(frozen=True)
class RuleSet:
    """What sets one game apart from the others."""

    name: str
    title: str
    players: range
    usual_players: int
    family: Family = Family.DIXIT
    teams: Literal["none", "pairs", "halves"] = "none"
    # The number of cards in a hand, and on the Dibs board.
    hand: int = 0
    board: int = 0
    # The most points in one round for votes on one's decoys.
    fooling_cap: int | None = None
    # The fewest players at which each may vote for two cards.
    second_vote_from: int | None = None
    # The score that ends the game.
    target: int | None = None
    # Party: no card is the one to find, and points are for voting as others do.
    with_crowd: bool = False
    has_referee: bool = False

    @property
    def uses_deck(self) -> bool:
        return self.family is Family.DIXIT

    @cached_property
    def options(self) -> tuple[str, ...]:
        """The names of the variants that can be changed in this game."""
        return tuple(name for name, variant in VARIANTS.items() if self.name in variant.games)


_RULE_SETS = (
    RuleSet("dixit", "Dixit", players=range(3, 7), usual_players=4, hand=6),
    RuleSet(
        "odyssey",
        "Odyssey",
        players=range(3, 13),
        usual_players=5,
        hand=6,
        fooling_cap=3,
        second_vote_from=7,
        target=30,
    ),
    RuleSet("party", "Party", players=range(6, 13), usual_players=6, hand=5, with_crowd=True),
    RuleSet(
        "team",
        "Team",
        players=range(6, 13, 2),
        usual_players=6,
        teams="pairs",
        hand=4,
        fooling_cap=3,
    ),
    RuleSet(
        "dibs",
        "Ultimate Dibs",
        players=range(2, 13),
        usual_players=4,
        family=Family.DIBS,
        teams="halves",
        board=16,
        has_referee=True,
    ),
)
GAMES: Mapping[str, RuleSet] = MappingProxyType({kind.name: kind for kind in _RULE_SETS})
PICTURE_GAMES = tuple(kind.name for kind in _RULE_SETS if kind.uses_deck)


class Variant(NamedTuple):
    """An optional rule, which is either a switch or a number from 1.

    Its wording is under `variant.NAME` in `languages/en/messages/game.toml`.
    """

    default: bool | int | None
    # The games in which it can be changed.
    games: tuple[str, ...]
    # What it changes: the points of a single round, the way of playing, or the game's length.
    changes: Literal["points", "play", "length"]
    # The only number of players at which it matters, or None for any.
    players: int | None = None

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)


def _variant(default: Any, games: str, changes: Any, players: int | None = None) -> Any:
    """Declares a field of `Rules` as a variant. `VARIANTS`, at the end of the file, lists them."""
    declared = Variant(default, tuple(games.split()), changes, players)
    return field(default=default, metadata={"variant": declared})


def rule_set(game: object) -> RuleSet:
    if not isinstance(game, str) or game not in GAMES:
        raise RulesError(Message("rules.no_game", game=repr(game), games=", ".join(GAMES)))
    return GAMES[game]


def _is_within(value: object, allowed: range) -> bool:
    return type(value) is int and value in allowed


@dataclass(frozen=True)
class Rules:
    """A game, its table and its variants. Seats are numbered from 0."""

    game: str = "dixit"
    players: int = 4
    # The seat that starts. None leaves it to chance.
    first: int | None = None
    # The seats of people, who speak for their teams in Team and in Dibs.
    humans: tuple[int, ...] = ()
    # With three players, each holds an extra card and gives two decoys.
    three_player: bool = _variant(True, "dixit", "points", players=3)
    # If only one player finds the card, they and the storyteller get 4 points instead of 3.
    lone_finder: bool = _variant(False, "dixit odyssey team", "points")
    mime_and_song: bool = _variant(False, "dixit odyssey party team", "play")
    # The game ends at this score, or after this many rounds.
    target: int | None = _variant(None, "dixit odyssey", "length")
    rounds: int | None = _variant(None, "dixit odyssey", "length")
    # How many times everyone is the storyteller.
    laps: int = _variant(1, "party team", "length")
    # In Dibs, a team whose call is voted down loses an unlocked token.
    penalty: bool = _variant(True, "dibs", "play")
    # In Dibs, the only person at a table may overrule the bots that vote their call down.
    honour: bool = _variant(True, "dibs", "play")

    def __post_init__(self) -> None:
        self._check_seats()
        self._check_variants()

    def _check_seats(self) -> None:
        kind = rule_set(self.game)
        if not _is_within(self.players, kind.players):
            seats, given = list(kind.players), repr(self.players)
            key = "rules.players_range" if kind.players.step == 1 else "rules.players_list"
            values = {"least": seats[0], "count": seats[-1], "counts": seats}
            raise RulesError(Message(key, title=kind.title, given=given, **values))
        if not isinstance(self.humans, tuple | list):
            raise RulesError(f"'humans' must be a list of seats, not {self.humans!r}.")
        # A list would make rules unhashable, and unequal to those read back from a record.
        object.__setattr__(self, "humans", tuple(self.humans))
        for seat in (*self.humans, *([] if self.first is None else [self.first])):
            if not _is_within(seat, range(self.players)):
                raise RulesError(Message("rules.no_seat", seat=repr(seat), last=self.players - 1))

    def _check_variants(self) -> None:
        kind = self.kind
        for option, variant in VARIANTS.items():
            value = getattr(self, option)
            if type(value) is type(variant.default) and value == variant.default:
                continue
            name = option.replace("_", " ")
            if option not in kind.options:
                raise RulesError(Message("rules.fixed", rule=name, title=kind.title))
            if variant.is_switch:
                if not isinstance(value, bool):
                    raise RulesError(f"'{name}' must be true or false, not {value!r}.")
            elif not _is_within(value, range(1, _MOST_ROUNDS + 1)):
                raise RulesError(
                    Message("rules.out_of_range", rule=name, most=_MOST_ROUNDS, given=repr(value))
                )

    @cached_property
    def kind(self) -> RuleSet:
        return GAMES[self.game]

    @cached_property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats that win or lose together. Seat `s` is on side `s % len(sides)`."""
        count = {"none": self.players, "pairs": self.players // 2, "halves": 2}[self.kind.teams]
        return tuple(tuple(range(side, self.players, count)) for side in range(count))

    @cached_property
    def decoys_each(self) -> int:
        return 2 if self.players == 3 and self.three_player else 1

    @cached_property
    def hand_size(self) -> int:
        return self.kind.hand + self.decoys_each - 1

    @cached_property
    def cards_on_table(self) -> int:
        """How many cards are voted on. In Team, the storyteller's and one from each pair."""
        if self.kind.teams == "pairs":
            return 1 + len(self.sides)
        return 1 + (self.players - 1) * self.decoys_each

    @cached_property
    def most_votes(self) -> int:
        least = self.kind.second_vote_from
        return 2 if least and self.players >= least else 1

    @cached_property
    def clue_kinds(self) -> tuple[str, ...]:
        return ("words", "sound", "mime", "song") if self.mime_and_song else ("words", "sound")

    @cached_property
    def last_round(self) -> int | None:
        return self.laps * self.players if "laps" in self.kind.options else self.rounds

    @cached_property
    def winning_score(self) -> int | None:
        return self.target or (None if self.rounds else self.kind.target)

    @cached_property
    def ends_with_pile(self) -> bool:
        """Whether the game ends when the last card is drawn, having no other limit."""
        return self.last_round is None and self.winning_score is None

    @cached_property
    def cards_needed(self) -> int:
        # A game that ends with the pile needs a card left in it after the deal.
        return self.kind.board or self.players * self.hand_size + self.ends_with_pile

    @cached_property
    def in_force(self) -> tuple[str, ...]:
        """The variants that are on and matter at this table, even where they cannot be changed."""
        return tuple(
            name
            for name, variant in VARIANTS.items()
            if getattr(self, name)
            and variant.players in (None, self.players)
            and GAMES[variant.games[0]].family == self.kind.family
        )

    def partner(self, seat: int) -> int:
        """In Team, the seat opposite."""
        return (seat + self.players // 2) % self.players

    def to_json(self) -> StoredRules:
        return StoredRules({**asdict(self), "humans": list(self.humans)})

    @classmethod
    def from_json(cls, data: object) -> "Rules":
        if not isinstance(data, dict):
            raise RulesError("Rules must be an object.")
        if unknown := data.keys() - {option.name for option in fields(cls)}:
            raise RulesError(f"There is no rule called {min(map(str, unknown))!r}.")
        return cls(**data)


VARIANTS: Mapping[str, Variant] = MappingProxyType(
    {option.name: option.metadata["variant"] for option in fields(Rules) if option.metadata}
)

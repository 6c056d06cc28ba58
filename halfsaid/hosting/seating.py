"""Who sits where in one game of a table with guests. The host keeps seat 0.

A guest is known by the digest of their secret token. A `Seating` never changes: each method that
would change one returns another.
"""

import hmac
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from halfsaid.engine.text_checks import CONTROL_CHARACTER
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import typed_names
from halfsaid.hosting.characters import CHARACTERS, PERSON, Character
from halfsaid.hosting.tokens import digest_of
from halfsaid.languages.message import Message

LONGEST_NAME = 60
# The star's usual name is "You", which will not do for a bot.
_BOT_NAMES = {each.animal: each.name for each in CHARACTERS} | {"star": "Twinkle"}


class SeatingError(HalfsaidError):
    """Its message says nothing that a guest may not know, so it can be shown to them."""


class Occupant(NamedTuple):
    # An open seat waits for a guest. Once the game has begun, the game waits with it.
    kind: Literal["host", "guest", "open", "bot"]
    character: Character | None = None
    # The digest of a guest's token.
    digest: str = ""
    # A bot plays for the guest, or until someone takes the open seat.
    has_stand_in: bool = False


_OPEN, _BOT = Occupant("open"), Occupant("bot")


@dataclass(frozen=True)
class Seating:
    seats: tuple[Occupant, ...]
    # If false, the game begins by itself once no seat is open.
    waits_for_host: bool = False
    has_begun: bool = False
    # Who had the seats when the game ended, if people have come or gone since.
    finishers: tuple[Occupant, ...] = ()

    @classmethod
    def inviting(
        cls, host: Character, players: int, guests: int, *, waits_for_host: bool = False
    ) -> Self:
        if not 0 < guests < players:
            raise SeatingError(
                Message("seating.guests", players=players, count=players - 1, asked=guests)
            )
        bots = players - 1 - guests
        return cls((Occupant("host", host), *[_OPEN] * guests, *[_BOT] * bots), waits_for_host)

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        """Each seat's name and face. A bot whose usual face a person has chosen takes a spare."""
        people = self._others(None)
        worn, names = {each.animal for each in people}, [each.name for each in people]
        kept = {CHARACTERS[at].animal for at, each in enumerate(self.seats) if not each.character}
        spare = (each.animal for each in reversed(CHARACTERS) if each.animal not in worn | kept)

        def bot(seat: int) -> Character:
            animal = next(spare) if CHARACTERS[seat].animal in worn else CHARACTERS[seat].animal
            return Character(typed_names.unlike(_BOT_NAMES[animal], names), animal)

        return tuple(each.character or bot(seat) for seat, each in enumerate(self.seats))

    @cached_property
    def awaited(self) -> tuple[int, ...]:
        """The seats for which no bot moves: those that people are playing, and the open ones."""
        seats = enumerate(self.seats)
        return tuple(seat for seat, each in seats if each.kind != "bot" and not each.has_stand_in)

    @cached_property
    def people(self) -> tuple[int, ...]:
        """The seats that people are playing now."""
        return tuple(seat for seat in self.awaited if self.seats[seat].character)

    @property
    def guests(self) -> list[int]:
        return self._seats_of("guest")

    @property
    def open_seats(self) -> list[int]:
        return self._seats_of("open")

    def free_seat(self, *, or_a_bots: bool) -> int | None:
        """The seat that a newcomer would get."""
        return next(iter(self.open_seats + (self._seats_of("bot") if or_a_bots else [])), None)

    def free_faces(self, seat: int | None = None) -> list[str]:
        worn = {each.animal for each in self._others(seat)}
        return [each.animal for each in CHARACTERS if each.animal not in worn]

    def seat_of(self, token: str) -> int | None:
        given, seats = digest_of(token), enumerate(self.seats)
        found = [seat for seat, each in seats if hmac.compare_digest(given, each.digest)]
        return found[0] if found else None

    def at(self, seat: int) -> Occupant:
        if seat not in range(len(self.seats)):
            raise SeatingError(Message("seating.no_seat", seat=seat, last=len(self.seats) - 1))
        return self.seats[seat]

    def guest_at(self, seat: int) -> Occupant:
        if self.at(seat).kind != "guest":
            raise SeatingError(Message("seating.no_guest", seat=seat))
        return self.seats[seat]

    def with_guest(self, seat: int, token: str, name: str, face: str | None) -> Self:
        guest = Occupant("guest", self._character(seat, name, face), digest_of(token))
        return self._with(seat, guest).begun_if_ready()

    def renamed(self, seat: int, name: str | None, face: str | None) -> Self:
        if not (old := self.at(seat).character):
            raise SeatingError(Message("seating.not_a_person"))
        character = self._character(seat, old.name if name is None else name, face or old.animal)
        return self._with(seat, self.seats[seat]._replace(character=character))

    def without(self, digests: Collection[str]) -> Self:
        """The seats of these guests become open."""
        seats = (_OPEN if each.digest in digests else each for each in self.seats)
        return replace(self, seats=tuple(seats))

    def swapped(self, seat: int, other: int) -> Self:
        self._check_not_begun()
        if PERSON in (seat, other):
            raise SeatingError(Message("seating.hosts_seat"))
        first, second = self.at(seat), self.at(other)
        return self._with(seat, second)._with(other, first)

    def with_open_seat(self, seat: int, is_open: bool) -> Self:
        """Keep a bot's seat for a guest, or give an open seat to a bot."""
        self._check_not_begun()
        if self.at(seat).character:
            raise SeatingError(Message("seating.taken", seat=seat))
        return self._with(seat, _OPEN if is_open else _BOT).begun_if_ready()

    def with_stand_in(self, seat: int, has_stand_in: bool) -> Self:
        if not self.has_begun:
            raise SeatingError(Message("seating.stand_in_later"))
        occupant = _OPEN if seat in self.open_seats else self.guest_at(seat)
        return self._with(seat, occupant._replace(has_stand_in=has_stand_in))

    def begun(self) -> Self:
        if self.has_begun:
            raise SeatingError(Message("seating.begun"))
        seats = (_BOT if each.kind == "open" else each for each in self.seats)
        return replace(self, seats=tuple(seats), has_begun=True)

    def begun_if_ready(self) -> Self:
        return self if self.has_begun or self.waits_for_host or self.open_seats else self.begun()

    def as_finished(self) -> Self:
        return replace(self, seats=self.finishers, finishers=()) if self.finishers else self

    def for_next_game(self, players: int, *, waits_for_host: bool) -> Self:
        """The same people with the same tokens, and in the same seats if the game has those."""
        if (people := 1 + len(self.guests)) > players:
            raise SeatingError(Message("seating.too_few", players=players, count=people))
        old = [each._replace(has_stand_in=False) for each in self.seats]
        seats = (old + [_BOT] * players)[:players]
        free = (seat for seat, each in enumerate(seats) if not each.character)
        for guest in (each for each in old[players:] if each.character):
            seats[next(free)] = guest
        seating = type(self)(tuple(seats), waits_for_host)
        return seating if waits_for_host else seating.begun()

    def _check_not_begun(self) -> None:
        if self.has_begun:
            raise SeatingError(Message("seating.settled"))

    def _seats_of(self, kind: str) -> list[int]:
        return [seat for seat, each in enumerate(self.seats) if each.kind == kind]

    def _with(self, seat: int, occupant: Occupant) -> Self:
        return replace(self, seats=(*self.seats[:seat], occupant, *self.seats[seat + 1 :]))

    def _others(self, seat: int | None) -> list[Character]:
        return [one.character for at, one in enumerate(self.seats) if one.character and at != seat]

    def _character(self, seat: int, typed: str, face: str | None) -> Character:
        name, faces = typed_names.tidied(typed), self.free_faces(seat)
        if len(name) > LONGEST_NAME:
            raise SeatingError(Message("seating.name.long", count=LONGEST_NAME, given=len(name)))
        if CONTROL_CHARACTER.search(name):
            raise SeatingError(Message("seating.name.control"))
        if typed_names.is_blank(name):
            raise SeatingError(Message("seating.name.empty"))
        if face is not None and face not in faces:
            raise SeatingError(Message("seating.face", faces=faces))
        usual = CHARACTERS[seat].animal
        # Every page calls its own reader "You".
        taken = [each.name for each in (CHARACTERS[PERSON], *self._others(seat))]
        face = face or (usual if usual in faces else faces[-1])
        return Character(typed_names.unlike(name, taken), face)

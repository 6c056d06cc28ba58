"""Who sits where in a game with guests, and what the host allows. The host keeps seat 0.

A guest joins with the secret in an invitation link, and gets a secret "token" for their seat. A
shared screen, which shows no hand, has a token too. Only the digests (hashes) of these are stored.
A `Seating` never changes: each method that would change one returns another.
"""

import hashlib
import hmac
import itertools
import json
import secrets
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from halfsaid.engine import RecordError, Rules
from halfsaid.engine.text_checks import check_text
from halfsaid.errors import HalfsaidError
from halfsaid.hosting.characters import CHARACTERS, PERSON, Character
from halfsaid.hosting.database import has_seatings, make_room_for_guests, transaction

if TYPE_CHECKING:
    from pydantic import TypeAdapter

LONGEST_NAME = 60
_HOST = "Host"
_SECRET_BYTES = 18
# A restart or a rematch makes new links, since only digests of the old ones are stored. This many
# of the latest links go on working.
_MOST_LINKS = 32
# The star's usual name is "You", which will not do for a bot.
_BOT_NAMES = {each.animal: each.name for each in CHARACTERS} | {"star": "Twinkle"}
# Unicode's direction controls, as a table for `str.translate` to delete. In a name they would turn
# the words around it backwards.
_DIRECTIONS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])

# A paused table keeps nothing listening on the network, and opens at the host's next visit.
Door = Literal["open", "paused", "closed"]


class SeatingError(HalfsaidError):
    """Its message says nothing that a guest may not know, so it can be shown to them."""


class Occupant(NamedTuple):
    # An open seat waits for a guest.
    kind: Literal["host", "guest", "open", "bot"]
    character: Character | None = None
    # The digest of a guest's token.
    digest: str = ""
    # A bot plays for the guest.
    has_stand_in: bool = False


def new_secret() -> str:
    return secrets.token_urlsafe(_SECRET_BYTES)


def digest_of(secret: str) -> str:
    """A secret is too long to guess, so it needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _is_among(secret: str, digests: Iterable[str]) -> bool:
    given = digest_of(secret)
    # Unlike `any`, `sum` does not stop early, so the time taken says nothing of which matched.
    return sum(hmac.compare_digest(given, digest) for digest in digests) > 0


@dataclass(frozen=True)
class Seating:
    seats: tuple[Occupant, ...]
    # If false, the game begins by itself once no seat is open.
    waits_for_host: bool = False
    has_begun: bool = False
    door: Door = "open"
    # The seconds that a person has for each move, or None for no limit.
    timer: int | None = None
    # Whether guests may ask the bots for advice.
    allows_coach: bool = False
    # If false, the bots in Ultimate Dibs pause so that people can read each move.
    quick_bots: bool = False
    # The port at which guests reach the table. It is kept because their browsers remember a seat
    # for one address only.
    port: int = 0
    # Digests of the invitations, and of the shared screen's tokens.
    invitations: tuple[str, ...] = ()
    screens: tuple[str, ...] = ()
    # The id of the game that these people went on to.
    rematch: str | None = None

    @classmethod
    def inviting(cls, rules: Rules, guests: int, *, waits_for_host: bool = False) -> Self:
        if not 0 < guests < rules.players:
            raise SeatingError(
                f"A table of {rules.players} has room for 1 to {rules.players - 1} guests, "
                f"not {guests}."
            )
        host = Occupant("host", Character(_HOST, CHARACTERS[PERSON].animal))
        bots = rules.players - 1 - guests
        return cls((host, *[Occupant("open")] * guests, *[Occupant("bot")] * bots), waits_for_host)

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        """Each seat's name and face. A bot whose usual face a person has chosen takes a spare."""
        people = [each.character for each in self.seats if each.character]
        worn = {each.animal for each in people}
        kept = {CHARACTERS[at].animal for at, each in enumerate(self.seats) if not each.character}
        spare = (each.animal for each in reversed(CHARACTERS) if each.animal not in worn | kept)

        def bot(seat: int) -> Character:
            animal = next(spare) if CHARACTERS[seat].animal in worn else CHARACTERS[seat].animal
            name = _BOT_NAMES[animal]
            is_taken = any(name.casefold() == each.name.casefold() for each in people)
            return Character(f"{name} the {animal}" if is_taken else name, animal)

        return tuple(each.character or bot(seat) for seat, each in enumerate(self.seats))

    @cached_property
    def people(self) -> tuple[int, ...]:
        """The seats that people are playing now."""
        seats = enumerate(self.seats)
        return tuple(seat for seat, each in seats if each.character and not each.has_stand_in)

    @property
    def guests(self) -> list[int]:
        return [seat for seat, each in enumerate(self.seats) if each.kind == "guest"]

    @property
    def open_seats(self) -> list[int]:
        return [seat for seat, each in enumerate(self.seats) if each.kind == "open"]

    def free_faces(self, seat: int | None = None) -> list[str]:
        worn = {each.animal for each in self._others(seat)}
        return [each.animal for each in CHARACTERS if each.animal not in worn]

    def seat_of(self, token: str) -> int | None:
        given, seats = digest_of(token), enumerate(self.seats)
        found = [seat for seat, each in seats if hmac.compare_digest(given, each.digest)]
        return found[0] if found else None

    def is_invitation(self, secret: str) -> bool:
        return _is_among(secret, self.invitations)

    def is_screen(self, token: str) -> bool:
        return _is_among(token, self.screens)

    def with_links(self, invitation: str, screen: str) -> Self:
        return replace(
            self,
            invitations=(*self.invitations, digest_of(invitation))[-_MOST_LINKS:],
            screens=(*self.screens, digest_of(screen))[-_MOST_LINKS:],
        )

    def with_guest(self, token: str, name: str, face: str | None) -> Self:
        if not self.open_seats:
            raise SeatingError("Every seat at this table is taken.")
        seat = self.open_seats[0]
        guest = Occupant("guest", self._character(seat, name, face), digest_of(token))
        return self._with(seat, guest).begun_if_ready()

    def renamed(self, seat: int, name: str | None, face: str | None) -> Self:
        if not (old := self._at(seat).character):
            raise SeatingError("Only a person can be given a name.")
        character = self._character(seat, old.name if name is None else name, face or old.animal)
        return self._with(seat, self.seats[seat]._replace(character=character))

    def without(self, seat: int) -> Self:
        """Remove a guest. The old invitations go too, or the guest could walk back in."""
        self._guest(seat)
        return replace(self._with(seat, Occupant("open")), invitations=())

    def swapped(self, seat: int, other: int) -> Self:
        if self.has_begun:
            raise SeatingError("Seats cannot be changed once the game has begun.")
        if PERSON in (seat, other):
            raise SeatingError("The host keeps the first seat. Move the others around it.")
        first, second = self._at(seat), self._at(other)
        return self._with(seat, second)._with(other, first)

    def with_stand_in(self, seat: int, has_stand_in: bool) -> Self:
        if not self.has_begun:
            raise SeatingError("A bot can stand in once the game has begun.")
        return self._with(seat, self._guest(seat)._replace(has_stand_in=has_stand_in))

    def begun(self) -> Self:
        if self.has_begun:
            raise SeatingError("The game has begun already.")
        seats = (Occupant("bot") if each.kind == "open" else each for each in self.seats)
        return replace(self, seats=tuple(seats), has_begun=True)

    def begun_if_ready(self) -> Self:
        return self if self.has_begun or self.waits_for_host or self.open_seats else self.begun()

    def for_rematch(self) -> Self:
        """The same people in the same seats, with the tokens that they have."""
        seats = tuple(each._replace(has_stand_in=False) for each in self.seats)
        again = replace(self, seats=seats, has_begun=False, invitations=(), rematch=None)
        return again.begun()

    def _at(self, seat: int) -> Occupant:
        if seat not in range(len(self.seats)):
            raise SeatingError(f"There is no seat {seat}: seats are 0 to {len(self.seats) - 1}.")
        return self.seats[seat]

    def _guest(self, seat: int) -> Occupant:
        if self._at(seat).kind != "guest":
            raise SeatingError(f"There is no guest in seat {seat}.")
        return self.seats[seat]

    def _with(self, seat: int, occupant: Occupant) -> Self:
        return replace(self, seats=(*self.seats[:seat], occupant, *self.seats[seat + 1 :]))

    def _others(self, seat: int | None) -> list[Character]:
        return [one.character for at, one in enumerate(self.seats) if one.character and at != seat]

    def _character(self, seat: int, name: str, face: str | None) -> Character:
        name = unicodedata.normalize("NFC", " ".join(name.translate(_DIRECTIONS).split()))
        if len(name) > LONGEST_NAME:
            raise SeatingError(f"A name may have {LONGEST_NAME} characters, not {len(name):,}.")
        check_text(name, "name")
        faces = self.free_faces(seat)
        if face is not None and face not in faces:
            raise SeatingError(f"That face is not free. Choose from {', '.join(faces)}.")
        usual = CHARACTERS[seat].animal
        # Every page calls its own reader "You".
        taken = {each.name.casefold() for each in (CHARACTERS[PERSON], *self._others(seat))}
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        name = next(each for each in names if each.casefold() not in taken)
        return Character(name, face or (usual if usual in faces else faces[-1]))


def write_seating(database: sqlite3.Connection, game: str, seating: Seating) -> None:
    make_room_for_guests(database)
    row = game, json.dumps(asdict(seating))
    database.execute("INSERT OR REPLACE INTO seatings VALUES (?, ?)", row)


def read_seating(game: str) -> Seating | None:
    """Return who sits where, or None for a solo game or one that does not exist."""
    with transaction() as database:
        query = "SELECT CAST(seating AS BLOB) FROM seatings WHERE game = ?"
        row = has_seatings(database) and database.execute(query, (game,)).fetchone()
    return _seating(row[0]) if row else None


def all_seatings() -> dict[str, Seating]:
    """Map each game's id to its seating. Damaged seatings are left out."""
    with transaction() as database:
        query = "SELECT game, CAST(seating AS BLOB) FROM seatings"
        rows = database.execute(query).fetchall() if has_seatings(database) else []
    found = {}
    for game, text in rows:
        try:
            found[game] = _seating(text)
        except RecordError:
            continue
    return found


def _seating(text: bytes) -> Seating:
    try:
        return _seating_reader().validate_json(text)
    except ValueError:
        raise RecordError("The save is damaged: it does not say who sat where.") from None


@cache
def _seating_reader() -> "TypeAdapter[Seating]":
    # The import is here since pydantic is slow to load, and a solo game has no seating.
    from pydantic import TypeAdapter

    return TypeAdapter(Seating)

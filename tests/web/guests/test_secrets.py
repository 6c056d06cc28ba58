"""Whole games, with all that each seat and the shared screen are sent checked for leaks."""

import itertools
import json
import re

import pytest

import halfsaid
from halfsaid.engine import Match
from halfsaid.engine.game import NO_SEAT, plain
from halfsaid.hosting import saves
from halfsaid.languages.message import Message
from tests.web.friends.evening import until
from tests.web.guests.playing import in_phase, play_on, refused

pytestmark = pytest.mark.slow

SEED = 918273645546372
FIELDS = {
    *("id", "state", "asked", "view", "your_turn", "bots_due", "outcome", "characters", "scene"),
    *("thoughts", "sources", "notice", "last_move", "help", "implied", "guide"),
    *("pictures", "bots", "friends", "trouble", "language", "language_notice"),
}
TABLES = {
    "dixit, three people": (2, {"game": "dixit", "players": 3, "rounds": 3}),
    "dixit, variants": (1, {"players": 4, "lone_finder": True, "mime_and_song": True, "target": 5}),
    "odyssey, two votes": (3, {"game": "odyssey", "players": 8, "rounds": 2, "first": 3}),
    "dixit, one decoy": (1, {"players": 3, "three_player": False, "rounds": 1}),
    "party": (1, {"game": "party", "players": 6}),
    "team": (2, {"game": "team", "players": 6}),
    "dibs": pytest.param(2, {"game": "dibs", "players": 4}, marks=pytest.mark.model),
}


class Secrets:
    """What each seat knew at each state of a game, from its record."""

    def __init__(self, game, others):
        self._record, self._others = saves.read(game), [str(SEED), halfsaid.__path__[0], *others]
        self._cards = re.compile("|".join(map(re.escape, self._record.cards)))
        match, seats = Match.replay(self._record, 0), range(self._record.rules.players)
        self._views = [list(map(match.view, seats))]
        for entry in self._record.entries:
            match.apply(*entry)
            self._views.append(list(map(match.view, seats)))

    def check(self, seat, text, reply):
        views = self._views[reply["state"]]
        view = views[0].public() if seat == NO_SEAT else views[seat]
        if not reply["friends"]["has_begun"]:
            view = view.public()._replace(seat=seat, due=())
        assert reply.keys() == FIELDS
        assert reply["view"] | {"rules": None} == plain(view._replace(rules=None))
        if view.rules.kind.uses_deck:
            past = [card for reveal in view.history for card in reveal.table]
            in_sight = {*view.hand, *view.given, *view.table, *past}
            # A patch names the cards that the seat has just passed on.
            shown = re.sub(r'"remove", "path": "[^"]*"', "", text)
            assert set(self._cards.findall(shown)) <= in_sight == reply["pictures"].keys()
            finished = len(view.history)
        else:
            finished = view.turn - (not reply["outcome"])
        for thought in reply["thoughts"]:
            assert thought["round"] <= finished and thought["actor"] not in view.rules.humans
        if reply["last_move"]:
            assert self._record.entries[reply["last_move"][0]].actor == seat
        if seat != 0:
            hosts_own = reply["sources"], reply["notice"], reply["bots"], reply["friends"]["links"]
            assert not any(hosts_own)
        assert not [secret for secret in self._others[: None if seat else 1] if secret in text]


@pytest.mark.parametrize(("guests", "rules"), TABLES.values(), ids=TABLES)
def test_a_game_is_played_to_its_end_and_no_one_is_sent_a_secret(evening, guests, rules):
    evening.server._seeds = itertools.repeat(SEED)
    people = evening.table(guests, {"waits_for_host": True, "bots": "hard"}, **rules)
    host, screen = people[0], evening.screen(people[0])
    host.post("settings", quick_bots=True).raise_for_status()
    seats = {NO_SEAT: screen} | dict(enumerate(people))
    for person in seats.values():
        person.listen()
    host.post("start").raise_for_status()

    end = play_on(people)
    assert end["view"]["rules"]["humans"] == list(range(guests + 1))
    assert rules.items() <= end["view"]["rules"].items()
    secrets = Secrets(host.game, [host.invite, screen.token, *(each.token for each in people[1:])])
    for seat, person in seats.items():
        # The changes that were pushed add up to what a reload shows.
        assert until(lambda: person.heard["outcome"]) == end["outcome"]  # noqa: B023
        assert person.heard == person.look()
        for at in (-1, 1, 2, end["state"] // 2, end["state"] - 1, 10**30):
            person.look(at=at)
        replies = [(each.text, each.json()) for each in person.replies if '"view"' in each.text]
        for text, reply in replies + person.events:
            secrets.check(seat, text, reply)


def test_the_check_would_catch_a_leak(evening):
    host, guest = evening.table(1, first=0)
    secrets, own, hosts = Secrets(host.game, [host.invite]), guest.look(), host.look()
    secrets.check(1, json.dumps(own), own)
    for leak in (
        {"scene": hosts["scene"]},
        {"view": hosts["view"]},
        {"friends": hosts["friends"]},
        {"thoughts": [{"round": 1, "actor": 2}]},
        {"help": SEED},
    ):
        with pytest.raises(AssertionError):
            secrets.check(1, json.dumps(own | leak), own | leak)


def test_others_learn_that_a_vote_was_cast_and_not_what_it_was(evening):
    def seen_after_vote_for(choice):
        evening.server._seeds = itertools.repeat(SEED)
        people = evening.table(2, players=3, first=0)
        play_on(people, in_phase("vote"))
        now = people[1].look()
        vote = {"type": "vote", "cards": [now["scene"]["prompt"]["choices"]["cards"][choice]]}
        people[1].post("move", state=now["state"], move=vote).raise_for_status()
        others = people[2], evening.screen(people[0])
        return [person.look() | {"id": None} for person in others]

    assert seen_after_vote_for(0) == seen_after_vote_for(1)


def test_a_failing_bot_does_not_show_a_guest_its_hand(evening, tmp_path):
    (tmp_path / "mine.py").write_text("def blurt(turn):\n    return list(turn.hand)\n")
    evening.kill()
    evening.start(bots=[f"{tmp_path / 'mine.py'}:blurt"])
    host, guest = evening.table(1, first=2)
    hand = Match.replay(saves.read(host.game)).view(2).hand
    assert hand[0] in until(lambda: host.look()["friends"]["trouble"])
    assert hand[0] in refused(host.post("answer"))[1]
    assert (
        refused(guest.post("answer"))[1]
        == guest.look()["friends"]["trouble"]
        == Message("table.hosts_trouble")
    )
    assert "mine.py" not in guest.replies[-1].text


def test_a_guest_is_served_only_the_pictures_of_their_own_deck(evening, bare_deck):
    host, guest = evening.table(1)
    own = next(iter(guest.look()["pictures"].values()))["url"]
    assert guest.call("GET", own).headers["content-type"].startswith("image/")
    stranger = evening.person(evening.network_url, host.game)
    assert stranger.call("GET", own).status_code == 403
    cookie = {"Cookie": f"halfsaid-pictures={guest.token}"}
    assert stranger.call("GET", own, cookie).status_code == 200
    # Another page of this address can make a browser send the cookie, so it opens nothing else.
    assert stranger.call("GET", "", cookie).status_code == 403

    library = evening.server.library
    deck = library._gathered(bare_deck).deck
    (other,) = library.show(deck, deck.ids[:1]).values()
    assert host.call("GET", other.url).status_code == 200
    assert guest.call("GET", other.url).status_code == 404

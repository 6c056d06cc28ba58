"""Language and vision models as players, against a mock endpoint."""

import base64
import csv
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from halfsaid.agent.dixit.endpoint import key_for
from halfsaid.agent.dixit.generative import jpeg_of
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.dixit.llm_players.answers import ModelAnswer, Unusable
from halfsaid.agent.llm.bot_names import model_named
from halfsaid.agent.setup import Setup
from halfsaid.arena.store import stored_record
from halfsaid.engine import Give, Match, Rules, Tell, Vote
from halfsaid.errors import HalfsaidError
from halfsaid.hosting import Session
from tests.agent.endpoints import said
from tests.cli.person import halfsaid

pytestmark = pytest.mark.slow

QUICK = ("--model", "notes", "--encoder", "spelling")
ONE_ROUND = Rules("dixit", 4, first=0, rounds=1)


def text_of(body):
    content = body["messages"][-1]["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)


def last_cards(body):
    """Fills in the form that it is sent, with the last cards that it is shown."""
    text = text_of(body)
    numbers = re.findall(r"^Card (\d+):", text, re.M)
    answers = {
        "Reason": f"=says {body['model']}",
        "Card": "".join(numbers[-1:]),
        "Cards": ", ".join(numbers[-2:]),
        "Red": "1",
        "Clue": "far from home",
        "Match": "Strong",
    }
    form = re.findall(r"^(\w+): <", text, re.M)
    return said("\n".join(f"{label}: {answers[label]}" for label in form))


def unless_mute(body):
    return said("Oh, my hand.\nEr.") if "mute" in body["model"] else last_cards(body)


@pytest.fixture(scope="module")
def shared_kit():
    return DixitKit(Setup(model="notes", encoder="spelling"))


@pytest.fixture
def kit(shared_kit):
    return shared_kit.for_one_game()


@pytest.fixture
def named(server):
    server.answers = [last_cards]
    return lambda kind, model="": f"{kind}={server.endpoint.model}{model}@{server.endpoint.url}"


@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        (Rules("dixit", 3, rounds=2), "vlm"),
        (Rules("odyssey", 7, rounds=1), "llm"),
        (Rules("party", 6), "llm"),
        (Rules("team", 6), "llm"),
    ],
)
def test_a_model_makes_every_move_and_sees_only_its_own_cards(kit, server, named, rules, kind):
    match, moves = Match(rules, kit.cards, 1), set()
    bots = {seat: kit.bot("random", rules, seat) for seat in range(rules.players)}
    bots |= {seat: kit.bot(named(kind), rules, seat) for seat in rules.sides[1]}
    while due := match.due():
        view, server.requests = match.view(due[0]), []
        match.step(due[0], bots[due[0]])
        _, move, note = match.record.entries[-1]
        if not server.requests:
            continue
        moves.add(view.phase)
        assert (note["unusable"], note["reason"]) == ([], f"=says {server.endpoint.model}")
        offered = list(view.votable if view.phase == "vote" else view.hand)
        sent = json.dumps(server.requests[0][2]["messages"], ensure_ascii=False)
        if kind == "vlm":
            pictures = list(map(base64.b64decode, re.findall(r'base64,([^"]+)', sent)))
            assert pictures == [jpeg_of(kit.deck[card]) for card in offered]
        text = text_of(server.requests[0][2])
        described = {card.id for card in kit.deck if card.notes.description in text}
        assert described == (set(offered) if kind == "llm" else set())
        if isinstance(move, Give | Vote):
            assert list(move.cards) == offered[-view.choices.most :]
        elif isinstance(move, Tell):
            assert move == Tell("far from home", offered[-1] if offered else None)
    assert moves >= {"give", "vote"} and ("tell" in moves or rules.rounds)


@pytest.mark.parametrize(
    ("rules", "stated"),
    [
        (Rules("dixit", 4, first=0), set()),
        (Rules("dixit", 4, first=0, lone_finder=True), {"get 4"}),
        (Rules("odyssey", 7, first=0), {"up to 3", "second vote"}),
        (Rules("team", 6, first=0), {"up to 3", "partner"}),
    ],
)
def test_a_model_is_told_the_rules_in_force(kit, server, named, rules, stated):
    Match(rules, kit.cards, 1).step(0, kit.bot(named("llm"), rules, 0))
    told = text_of(server.requests[0][2]).partition("\n")[0]
    assert {
        rule for rule in ("get 4", "up to 3", "second vote", "partner") if rule in told
    } == stated


@pytest.mark.parametrize(
    ("reply", "cards"),
    [
        ("Reason: card 1 is too plain, and 2 is not it.\nCard: 3", [3]),
        ("**Reason:** it has 2 cats.\n\n**Card:** 3 (the 2 cats)", [3]),
        ("Reason: the red: it glows. Card: #3.", [3]),
        ("Card 1: a cat\nCard 3: a dog\nFinal answer: Card 3", [3]),
        ("Card: 1\nNo, wait.\nCard: 3", [3]),
        ('```json\n{"reason": "1 or 2", "cards": [3, 1]}\n```', [3, 1]),
        ("- Cards: card 1 and card 3", [1, 3]),
        ("3.", [3]),
        ("I would vote for picture 3, with its 2 moons.", [3]),
        ("", None),
        ("Card: <number>", None),
        ("Card: 0", None),
        ("Card: 2", None),
        ("Card: -1", None),
        ("Card: 1.5", None),
        ("Card: 1, 3, 4", None),
        ("It is not card 3.", None),
        ("There are 3 cats.", None),
        ("3 cats sit on a wall.", None),
        ("Card 1 is a cat and card 3 is a dog.", None),
        ("Card 1: a cat\nCard 3: a dog", None),
        ("Card: " + "9" * 5000, None),
    ],
)
def test_a_reply_is_read_or_refused_but_not_guessed_at(reply, cards):
    if cards:
        assert ModelAnswer(reply).cards({1, 3, 4}, 1, 2) == cards
    else:
        with pytest.raises(Unusable):
            ModelAnswer(reply).cards({1, 3, 4}, 1, 2)


@pytest.mark.parametrize(
    ("reply", "clue"),
    [
        ('Reason: a play on words.\nClue: "Time flies."\nEnjoy!', "Time flies"),
        ("Clue: Sorry, wrong number\nReason: a phone", "Sorry, wrong number"),
        ("Clue: Seeing red: a study", "Seeing red: a study"),
        ("Clue: Multiple choice: none", "Multiple choice: none"),
        ("Homesick", "Homesick"),
        ("Clue: <your clue>", None),
        ("Reason: it is sad", None),
        ("I'm sorry, I can't help.", None),
        ("Hope\nFear", None),
        ("Clue: " + "very " * 20, None),
        ("Clue: \x1b[2J", None),
    ],
)
def test_a_clue_is_read_or_refused(reply, clue):
    if clue:
        assert ModelAnswer(reply).clue() == clue
    else:
        with pytest.raises(Unusable):
            ModelAnswer(reply).clue()


def test_replies_without_reasoning_are_counted_at_the_table(kit, server, named):
    server.answers = [said("", "length"), last_cards]
    _, note = kit.bot(named("llm"), ONE_ROUND, 0).act(Match(ONE_ROUND, kit.cards, 0).view(0))
    assert [body.get("reasoning_effort") for *_, body in server.requests] == [None, "none", None]
    assert note["without_reasoning"] == 1 and f"too long: 1 by {note['model']}." in kit.notice


def test_an_unusable_reply_is_tried_again_with_the_cause(kit, server, named):
    bot, match = kit.bot(named("llm"), ONE_ROUND, 0), Match(ONE_ROUND, kit.cards, 0)
    server.answers = [said("Card: 9"), last_cards]
    move, note = bot.act(match.view(0))
    assert (move.card, note["replies"], note["at_random"]) == (match.view(0).hand[-1], 3, False)
    assert [each["reply"] for each in note["unusable"]] == ["Card: 9"]
    assert "could not be used: card 9" in text_of(server.requests[1][2])
    assert (bot.act(match.view(0)), len(server.requests), kit.notice) == (
        (move, note),
        3,
        "The bots have no models, so they read your clues by spelling.",
    )


@pytest.mark.parametrize(
    "refusal",
    [
        (400, '{"error": {"code": "content_filter", "param": "prompt", "seed": 1}}'),
        (400, '{"error": {"code": "content_policy_violation"}}'),
        (200, '{"choices": [{"finish_reason": "content_filter"}]}'),
        (200, '{"choices": [{"index": 0, "message": null}]}'),
        said("Card: 1", "content_filter"),
        said(None, refusal="No."),
    ],
)
def test_what_a_filter_holds_back_is_an_unusable_reply(kit, server, named, refusal):
    bot, match = kit.bot(named("vlm"), ONE_ROUND, 0), Match(ONE_ROUND, kit.cards, 0)
    server.answers = [refusal, last_cards]
    _, note = bot.act(match.view(0))
    assert [each["why"] for each in note["unusable"]] == ["a content filter held it back"]
    assert (note["at_random"], len(server.requests)) == (False, 3)


@pytest.mark.parametrize(
    "refusal",
    [(400, "At most 1 image(s) may be provided"), (500, "this model only supports one image")],
)
def test_a_server_that_takes_one_picture_is_sent_the_cards_joined(kit, server, named, refusal):
    def pictures_in(body):
        return re.findall(r'base64,([^"]+)', json.dumps(body))

    bot, match = kit.bot(named("vlm"), ONE_ROUND, 0), Match(ONE_ROUND, kit.cards, 0)
    server.answers = [lambda body: refusal if len(pictures_in(body)) > 1 else last_cards(body)]
    move, note = bot.act(view := match.view(0))
    assert (move.card, note["unusable"]) == (view.hand[-1], [])
    server.requests.clear()
    kit.bot(named("vlm"), ONE_ROUND, 1).act(view)
    (hand,), (card,) = (map(base64.b64decode, pictures_in(body)) for *_, body in server.requests)
    assert card == jpeg_of(kit.deck[move.card])
    assert min(Image.open(io.BytesIO(hand)).size) > max(Image.open(io.BytesIO(card)).size)


@pytest.mark.slow
def test_several_models_in_a_tournament(command, server, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good, bad = named("vlm", ":8b"), named("llm", "-mute")
    bots = ("--bots", f"{good},{bad},balanced", "--rounds", 2, "--keep-records", "none")
    run = ("tournament", *QUICK, *bots, "--players", 3, "--games", 3, "--out", "out")
    server.answers = [(404, "no such model")]
    code, _, error = command(*run, "--workers", 1)
    assert code == 1 and "no such model" in error

    def overruns_on_clues(body):
        is_stuck = "Clue: <" in text_of(body) and "reasoning_effort" not in body
        return said("", "length") if is_stuck else unless_mute(body)

    server.answers = [overruns_on_clues]
    code, shown, _ = command(*run, "--workers", 2)
    summary = json.loads(Path("out/summary.json").read_bytes())
    assert (code, summary["games"]) == (0, 3)
    hasty, never = {"without_reasoning": 2}, {"without_reasoning": 0}
    assert "2 of the replies came without reasoning" in " ".join(shown.split())
    assert summary["models"] == [
        {"bot": good, "moves": 10, "replies": 12, "unusable": 0, "moves_at_random": 0} | hasty,
        {"bot": bad, "moves": 10, "replies": 30, "unusable": 30, "moves_at_random": 10} | never,
    ]
    assert "30 of 30 replies were unusable" in shown and "shown pictures" in summary["sources"][-2]
    assert "Made at random" in Path("out/report.html").read_text("utf-8")
    rows = list(csv.DictReader(Path("out/reasons.csv").read_text("utf-8").splitlines()))
    assert {(row["bot"], row["reason"], row["at_random"]) for row in rows} == {
        (good, f"'=says {server.endpoint.model}:8b", "0"),
        (bad, "", "1"),
    }
    assert {row["move"] for row in rows} == {"tell", "give", "vote"}
    asked = len(server.requests)
    assert Match.replay(stored_record(Path("out"), 2)).outcome() and len(server.requests) == asked


def test_at_a_persons_table_reasons_wait_for_the_reveal(shared_kit, server, named, home):
    server.answers = [unless_mute]
    bots = [named("llm"), named("vlm", "-mute"), "normal"]
    session = Session.start(Rules("dixit", 4, first=1, rounds=1), shared_kit, bots=bots, seed=1)
    for make in (lambda view: Give(view.hand[:1]), lambda view: Vote((view.votable[0],))):
        session.answer()
        snapshot = session.snapshot()
        assert not snapshot.thoughts
        session.move(make(snapshot.view), snapshot.state)
    assert f"usable reply: 2 by {server.endpoint.model}-mute." in snapshot.notice
    notes = {each.actor: each.note for each in Session.resume(session.id).snapshot().thoughts}
    assert (notes[1]["reason"], notes[2]["at_random"]) == (f"=says {server.endpoint.model}", True)
    assert "my hand" not in str(notes)
    assert snapshot.sources[:-2] == shared_kit.sources


def test_the_terminal_shows_reasons_and_counts_random_moves(server, named, home):
    server.answers = [unless_mute]
    bots = f"{named('llm')},{named('vlm', '-mute')},normal"
    table = ("--players", 4, "--first", 1, "--seed", 1, "--bots", bots, "--pictures", "none")
    run = halfsaid("play", "--terminal", *QUICK, *table, typed=["1", "1", "/why"])
    model = server.endpoint.model
    assert f"({model}) said “=says {model}”" in run.text
    assert f"({model}-mute) gave no usable reply, and moved at random." in run.text
    assert f"usable reply: 2 by {model}-mute." in run.text


def test_a_key_goes_only_to_its_own_server(kit, server, named, monkeypatch):
    monkeypatch.setenv("HALFSAID_LLM_KEY", "for another server")
    view = Match(ONE_ROUND, kit.cards, 0).view(0)
    kit.bot(named("llm"), ONE_ROUND, 0).act(view)
    monkeypatch.setenv(key_for(server.endpoint.url), "its own")
    kit.bot(named("llm"), ONE_ROUND, 1).act(view)
    keys = [headers["Authorization"] for _, headers, _ in server.requests]
    assert keys == [None, None, "Bearer its own", "Bearer its own"]
    assert key_for("https://api.example.com/v1") == "HALFSAID_LLM_KEY_API_EXAMPLE_COM"


def test_names(kit):
    assert model_named("llm=@org/m:3b@q4@http://127.0.0.1/v1")[1:] == (
        "@org/m:3b@q4",
        "http://127.0.0.1/v1",
    )
    assert model_named("llm:Mine") is model_named("llm.py:Mine") is None
    for name in ("llm", "vlm=m"):
        with pytest.raises(HalfsaidError, match="--llm-url"):
            kit.bot(name, ONE_ROUND, 0)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (("--bots", "llm=m@http://me:secret@{at}"), "cannot hold a name, a password"),
        (("--bots", "llm=m@http://{at}", "--game", "dibs"), "make a model the referee"),
    ],
)
def test_what_cannot_be_seated_is_refused(command, server, tmp_path, more, cause):
    more = [each.format(at=f"127.0.0.1:{server.server_port}") for each in more]
    code, _, error = command("tournament", *more, *QUICK, "--out", tmp_path / "out")
    assert (code, cause in error, "secret" in error, server.requests) == (1, True, False, [])


@pytest.mark.parametrize("kind", ["llm", "vlm"])
def test_a_model_is_marked_as_a_listener_by_its_first_two_choices(
    kit, server, named, command, write, tmp_path, kind
):
    table = kit.cards[:4]
    rows = [f"clue {at},{';'.join(table)},{table[at]},1;1;1;1" for at in (3, 2)]
    rounds, out = write("\n".join(["clue,table,target,votes", *rows])), tmp_path / "out.jsonl"
    code, shown, _ = command("guess", rounds, "--guesser", named(kind), "--out", out, *QUICK)
    assert code == 0
    # Its second choice is right in round two, which counts only for the voter who laid its first.
    assert "Seat accuracy  0.667" in shown and "Top-1 accuracy 0.500" in shown
    assert "Log loss" not in shown
    assert json.loads(out.read_text().splitlines()[0])["chance"] == [0.125, 0.125, 0.25, 0.5]
    sent = [json.dumps(body) for *_, body in server.requests]
    assert len(sent) == 4 and all(("image_url" in each) == (kind == "vlm") for each in sent)


def test_a_listener_with_no_usable_reply_guesses_blindly_and_is_reported(
    kit, server, command, write
):
    server.answers = [said("Er.")]
    rounds = write(f"clue,table,target\nhope,{';'.join(kit.cards[:4])},{kit.cards[0]}")
    asked = ["--guesser", f"llm={server.endpoint.model}", "--llm-url", server.endpoint.url]
    code, shown, notices = command("guess", rounds, *asked, *QUICK)
    assert code == 0 and "Seat accuracy  0.333" in shown
    assert "In 1 of the 1 rounds" in notices

import base64
import io
import json
import os
import pickle
import random
import time
import uuid
from dataclasses import replace

import pytest
from PIL import Image

from halfsaid.agent.dixit.endpoint import EndpointError
from halfsaid.agent.dixit.generative import Generative, clues_in, from_setup
from halfsaid.agent.dixit.kit import DixitKit
from halfsaid.agent.setup import Setup
from halfsaid.engine import Match, Rules
from halfsaid.errors import HalfsaidError
from tests.agent.endpoints import Handler, failed_within, said

SMALL = Setup(model="notes", encoder="small")
RULES = Rules("dixit", 4)
KEY = "made-up-key-0123456789"
REASONING = "Thinking Process:\n\n1.  **Analyze the Request:**\n    * Game: Dixit\n2.  **Draft"


@pytest.fixture(scope="module")
def kit(small_encoder):
    return DixitKit(Setup(model="notes", encoder=small_encoder))


def a_turn(kit, heard=()):
    return kit.turn(RULES, kit.cards[:6], random.Random(0), heard)


@pytest.mark.parametrize(
    ("reply", "clues"),
    [
        ("Hope\n\nLost at sea\r\nhope!", ["Hope", "Lost at sea"]),
        ('Sure! Try these\n1. "Hope".\n2) **Exile**: far away\nEnjoy!', ["Hope", "Exile"]),
        ("- Icarus (the myth)\n* Mother-in-law - a joke", ["Icarus", "Mother-in-law"]),
        ("<think>\nhmm\n</think>\nClues:\n1984\n2001: An Odyssey", ["1984", "2001: An Odyssey"]),
        ('```json\n[\n"Hope",\n"Exile"\n]\n```', ["Hope", "Exile"]),
        (f"{REASONING}\n</think>\n\nHope\nExile", ["Hope", "Exile"]),
        ('Say "cheese".\n“Jaws” again', ['Say "cheese"', "“Jaws” again"]),
        ('"A "B" film"', ['A "B" film']),
        ('"Up" and "down"\n12" single', ['"Up" and "down"', '12" single']),
        ("[THINK]1. Plan[/THINK]Hope", ["Hope"]),
        ("<think>never finished", []),
        ("1. The picture shows a bear\n2. The picture", []),
        ("word " * 13 + "\n\x1b[2Jclear\n...", []),
    ],
)
def test_plain_lines_are_read(reply, clues):
    assert clues_in(reply) == clues


def test_the_candidate_worth_most_is_told(kit, server):
    offers = ["Tax return", "Accordion", "A proposal under the sea"]
    server.answers = [said("\n".join(offers))]
    turn = a_turn(kit)
    card, clue, weighed = Generative(server.endpoint, cards=6)(turn)
    assert weighed == offers
    points = turn.expected_points(offers)
    assert points[offers.index(clue), turn.hand.index(card)] == points.max() > points.min()


def test_a_clue_that_was_heard_is_passed_over(kit, server):
    server.answers = [said("Accordion\nTax return")]
    strategy = Generative(server.endpoint)
    assert strategy(a_turn(kit, ["accordion"]))[1] == "Tax return"
    assert strategy(a_turn(kit, ["tax return"]))[1] == "Accordion"


@pytest.mark.parametrize("picture", [False, True])
def test_the_notes_are_always_sent_and_the_picture_on_request(kit, server, picture):
    card, *_ = Generative(server.endpoint, picture, cards=1)(a_turn(kit))
    [(path, headers, body)] = server.requests
    assert path == "/v1/chat/completions"
    assert "Authorization" not in headers
    content = body["messages"][-1]["content"]
    if picture:
        data = base64.b64decode(content[1]["image_url"]["url"].partition(",")[2])
        assert Image.open(io.BytesIO(data)).format == "JPEG"
        content = content[0]["text"]
    assert kit.deck[card].notes.description in content


def test_replies_are_cached_but_not_empty_ones(server):
    server.answers = [said(None), said("Hope"), said("Exile")]
    assert [server.endpoint.ask("a") for _ in range(3)] == ["", "Hope", "Hope"]
    assert replace(server.endpoint, model=uuid.uuid4().hex).ask("a") == "Exile"


def test_a_streamed_reply_is_read(server):
    events = [json.dumps({"choices": [{"delta": {"content": part}}]}) for part in ("Ho", "pe")]
    server.answers = [(200, "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))]
    assert server.endpoint.ask("a") == "Hope"


def test_a_line_that_was_cut_short_is_dropped(server):
    choice = {"message": {"content": "Hope\nThe long wa"}, "finish_reason": "length"}
    server.answers = [(200, json.dumps({"choices": [choice]}))]
    assert server.endpoint.ask("a") == "Hope"


@pytest.mark.parametrize(
    "cut",
    [
        said("", "length", reasoning=REASONING),
        said(f"<think>{REASONING}", "length"),
        said(REASONING, "length"),
        said("Okay, the user wants clues\nA bear\nA ba", "length"),
    ],
)
def test_a_budget_spent_on_reasoning_is_named_and_nothing_is_kept(kit, server, cut):
    server.answers = [cut]
    strategy = Generative(replace(server.endpoint, max_tokens=50))
    with pytest.raises(EndpointError, match=r"its 50 tokens.*--llm-max-tokens"):
        strategy(a_turn(kit))
    server.answers = [said(f"{REASONING}</think>Hope")]
    assert strategy(a_turn(kit))[1] == "Hope"


def test_reasoning_is_turned_off_for_the_request_that_overran_and_no_other(server, caplog):
    def reasoner(body):
        if "reasoning_effort" in body:
            return said("Hasty")
        is_hard = body["messages"][0]["content"].startswith("hard")
        return said("", "length", reasoning=REASONING) if is_hard else said("Considered")

    server.answers = [reasoner]
    for _ in range(2):
        answers = [server.endpoint.answer(prompt) for prompt in ("hard", "easy")]
        assert answers == [("Hasty", True), ("Considered", False)]
        assert len(server.requests) == 3
    for prompt in ("hard", "easy", "hard", "harder"):
        server.endpoint.ask(prompt)
    first, second = caplog.messages
    assert "so far: 1." in first and "OLLAMA_CONTEXT_LENGTH" in first and "so far: 2." in second


def test_a_model_that_cannot_be_asked_not_to_reason(server):
    server.answers = [said("", "length"), (400, "Unknown field")]
    with pytest.raises(EndpointError, match="spent its 4,096 tokens"):
        server.endpoint.ask("a")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Clue: <|begin_of_box|>Lost at sea<|end_of_box|>.<eos>", "Clue: Lost at sea."),
        ("Reason: so<|begin_of_box|>Card: 3<|end_of_box|>", "Reason: so Card: 3"),
        ("<s>Hope<end_of_turn>\nExile</s><｜end▁of▁sentence｜>", "Hope\nExile"),
        ("<|im_start|>assistant\n<answer>Hope</answer><|im_end|>", "Hope"),
        ("<|channel>thought\nhmm<channel|>Hope<turn|>", "Hope"),
        ("I <3 you, 1 < 2 > 0, <your clue>", "I <3 you, 1 < 2 > 0, <your clue>"),
    ],
)
def test_a_models_markers_are_left_out(server, reply, answer):
    server.answers = [said(reply)]
    assert server.endpoint.ask("a") == answer


def test_a_card_that_a_filter_refuses_is_passed_over(kit, server):
    server.answers = [(400, '{"error": {"code": "content_filter"}}'), said("Hope")]
    assert Generative(server.endpoint, cards=1)(a_turn(kit))[1] == "Hope"


def test_parameters_that_a_model_refuses_are_found_out_once(server):
    def strict(body):
        if "max_tokens" in body:
            return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if "temperature" in body:
            return 400, "Unsupported value: 'temperature' does not support 0.8 with this model."
        return said(str(body["max_completion_tokens"]))

    server.answers = [strict]
    endpoint = replace(server.endpoint, max_tokens=900)
    assert [endpoint.ask(prompt) for prompt in "ab"] == ["900", "900"]
    assert len(server.requests) == 4


def test_a_context_shorter_than_the_budget_is_the_limit(server):
    short = 400, "This model's maximum context length is 2048 tokens."
    server.answers = [lambda body: short if "max_tokens" in body else said("Hope")]
    assert server.endpoint.ask("a") == "Hope"


def test_the_budget_is_an_option(kit, server):
    setup = Setup(llm_url=server.endpoint.url, llm_model=server.endpoint.model, llm_max_tokens=77)
    from_setup(setup, kit.deck)(a_turn(kit))
    assert server.requests[0][2]["max_tokens"] == 77
    with pytest.raises(HalfsaidError, match="--llm-max-tokens must be 1 or more"):
        from_setup(replace(setup, llm_max_tokens=0), kit.deck)


def test_nothing_is_taken_from_openais_variables(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.endpoint.url}/private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nAuthorization: private")
    assert server.endpoint.ask("a") == "Hope"
    [(path, headers, _)] = server.requests
    assert "private" not in path + str(headers)


def test_a_socks_proxy_is_used_and_one_of_no_known_kind_is_named(server, monkeypatch):
    class BehindProxy(Handler):
        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\5\0")
            self.rfile.read(self.rfile.read(5)[-1] + 2)
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            super().handle()

    server.RequestHandlerClass = BehindProxy
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)
    endpoint = replace(server.endpoint, url="http://model.invalid")
    monkeypatch.setenv("ALL_PROXY", f"socks5h://127.0.0.1:{server.server_port}")
    assert endpoint.ask("a") == "Hope"
    monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{server.server_port}")
    with pytest.raises(HalfsaidError, match="proxy in ALL_PROXY"):
        endpoint.ask("b")


def test_passing_failures_are_tried_again(server):
    server.answers = [(429, "busy"), "drop", said("Hope")]
    assert server.endpoint.ask("a") == "Hope"


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", (seconds := []).append)
    return seconds


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        ((429, "", ("Retry-After", "12.5")), 12.5),
        ((429, "", ("retry-after-ms", "2500")), 2.5),
        ((429, "", ("Retry-After", "60")), 60),
        ((529, "", ("Retry-After", "3")), 3),
        ((*failed_within(429), ("Retry-After", "7")), 7),
    ],
)
def test_the_wait_that_a_server_names_is_kept(server, waits, answer, wait):
    server.answers = [answer, said("Hope")]
    assert (server.endpoint.ask("a"), sum(waits)) == ("Hope", pytest.approx(wait))


@pytest.mark.parametrize(
    "refusal",
    [
        (429, "busy"),
        failed_within(429),
        (200, 'data: {"choices": [{"error": {"code": 429}, "finish_reason": "error"}]}\n'),
    ],
)
def test_a_quota_by_the_minute_is_outlasted(server, waits, refusal):
    server.answers = [lambda _: refusal if sum(waits) < 60 else said("Hope")]
    assert replace(server.endpoint, pause=None).ask("a") == "Hope"


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        ((503, "loading"), "HTTP 503: 'loading'", 3),
        (failed_within(502), "HTTP 502", 3),
        (failed_within(429), r"HTTP 429.*tries: 15", 15),
        ((429, "insufficient_quota"), "HTTP 429", 3),
        ("hang", "no answer within 0.5 s", 3),
        ("trickle", "no answer within 0.5 s", 3),
        ("drop", "could not be reached", 3),
        ((404, "no such model"), "no such model", 1),
        ((400, "no pictures"), "no pictures", 1),
        ((307, ""), "HTTP 307", 1),
        ((200, "<html>"), "did not answer as a chat endpoint does", 1),
        ((200, '{"choices": []}'), "did not answer as a chat endpoint does", 1),
        ((200, "x" * 2_000_000), "far more", 1),
    ],
    ids=range(13),
)
def test_failures_are_bounded_and_named(server, waits, answer, message, tries):
    server.answers = [answer]
    endpoint = replace(server.endpoint, timeout=0.5 if answer in ("hang", "trickle") else 30)
    with pytest.raises(EndpointError, match=message):
        endpoint.ask("a")
    assert len(server.requests) == tries


def test_a_model_that_offers_nothing_is_not_covered_for(kit, server):
    server.answers = [said("word " * 30)]
    with pytest.raises(EndpointError, match="no line that could be a clue"):
        Generative(server.endpoint)(a_turn(kit))
    assert len(server.requests) == 6


def test_the_key_is_sent_and_never_kept(server, monkeypatch, tmp_path):
    monkeypatch.setenv("HALFSAID_LLM_KEY", KEY)
    monkeypatch.setenv("HALFSAID_HOME", str(tmp_path))
    server.answers = [(401, f"{KEY} is wrong"), said(f"Hope {KEY}")]
    with pytest.raises(EndpointError, match="Check HALFSAID_LLM_KEY") as refused:
        server.endpoint.ask("a")
    assert KEY not in str(refused.value) + server.endpoint.ask("a")
    assert server.requests[0][1]["Authorization"] == f"Bearer {KEY}"
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"Hope" in stored
    assert KEY.encode() not in stored + pickle.dumps(Generative(server.endpoint))


def test_a_key_that_cannot_be_sent_is_not_shown(server, monkeypatch):
    monkeypatch.setenv("HALFSAID_LLM_KEY", f"{KEY}\nmore")
    with pytest.raises(EndpointError, match="cannot be sent") as refused:
        server.endpoint.ask("a")
    assert KEY not in str(refused.value)


@pytest.mark.parametrize(
    "url", ["http://me:{key}@{at}/v1", "http://{at}/v1?key={key}", "{at}/{key}", "http://{at}{key}"]
)
def test_a_bad_address_is_refused_without_being_repeated(server, url):
    url = url.format(key=KEY, at=f"127.0.0.1:{server.server_port}")
    with pytest.raises(HalfsaidError, match="--llm-url") as refused:
        DixitKit(replace(SMALL, llm_url=url, llm_model="m"))
    assert KEY not in str(refused.value)


def test_there_is_no_default_endpoint(kit):
    with pytest.raises(HalfsaidError, match="needs --llm-url and --llm-model"):
        kit.strategy("generative")


def test_a_deck_without_notes_needs_the_picture_sent(kit, server):
    bare = replace(kit.deck, cards=tuple(replace(card, notes=None) for card in kit.deck))
    setup = Setup(llm_url=server.endpoint.url, llm_model="m")
    with pytest.raises(HalfsaidError, match="--llm-picture"):
        from_setup(setup, bare)
    assert from_setup(replace(setup, llm_picture=True), bare).picture


@pytest.mark.model
def test_a_pickled_kit_plays_a_game(server):
    kit = DixitKit(replace(SMALL, llm_url=server.endpoint.url, llm_model=server.endpoint.model))
    kit, rules = pickle.loads(pickle.dumps(kit)), Rules("dixit", 4, rounds=2)
    match = Match(rules, kit.cards, 0)
    match.play({seat: kit.bot("generative", rules, seat, explain=True) for seat in range(4)})
    assert [reveal.clue for reveal in match.view(0).history] == ["Hope", "Hope"]

"""A language model behind an OpenAI-compatible endpoint that the user named."""

import base64
import itertools
import json
import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from halfsaid.agent.llm.reply_text import Reply, read_reply
from halfsaid.errors import HalfsaidError
from halfsaid.models.runtime import cache

# Room for a model to reason before it answers.
MAX_TOKENS = 4096
KEY = "HALFSAID_LLM_KEY"

_SHORTEST_SECRET = 8
_CHAT = "/chat/completions"
_LEAST_WAIT = 60
_SLOW_TOKENS_A_SECOND = 20
_MOST_BYTES = 1_000_000
_LONGEST_PAUSE = 20
_WORTH_ANOTHER_TRY = (408, 429, 500, 502, 503, 504)
_BAD_REQUEST = (400, 422)


class EndpointError(HalfsaidError):
    """The endpoint gave no reply that can be used."""


class OutOfTokens(EndpointError):
    """The budget was spent before the answer began."""


class _BadRequest(EndpointError):
    """`complaint` may name a parameter that this model does not take."""

    complaint = ""


class _Passing(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


def check_url(url: str, where: str = "--llm-url") -> None:
    """The URL is stored with saves and results. One that is refused is never repeated."""
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if any(mark in url for mark in "@?#"):
        raise HalfsaidError(
            f"{where} cannot hold a name, a password or a query. Put the key in {KEY}"
            + ("." if where == "--llm-url" else "_HOST, as in HALFSAID_LLM_KEY_API_EXAMPLE_COM.")
        )
    if not (is_sound and url.isprintable() and " " not in url):
        raise HalfsaidError(f"{where} must be an address such as http://localhost:11434/v1.")


def key_for(url: str) -> str:
    """The variable that holds the key of this server alone."""
    return f"{KEY}_{re.sub('[^A-Z0-9]', '_', urlsplit(url).netloc.upper())}"


@dataclass(frozen=True)
class Endpoint:
    """Holds no key and no connection. `timeout` and `pause`, which doubles, are in seconds.

    `max_tokens` is the budget of a reply, reasoning included. With no `timeout`, a request has
    as long as a slow model needs to spend it.
    """

    url: str
    model: str
    timeout: float | None = None
    tries: int = 3
    pause: float = 1
    max_tokens: int = MAX_TOKENS
    key_variable: str = KEY
    # What this model turned out to need, so that it is found out once. None leaves one out.
    _adapted: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_url(self.url)
        if self.tries < 1 or self._seconds <= 0:
            raise HalfsaidError("An endpoint needs at least one try, and a time-out above 0.")
        if self.max_tokens < 1:
            raise HalfsaidError(f"--llm-max-tokens must be 1 or more, not {self.max_tokens}.")

    @property
    def _seconds(self) -> float:
        if self.timeout is None:
            return max(_LEAST_WAIT, self.max_tokens // _SLOW_TOKENS_A_SECOND)
        return self.timeout

    @property
    def _base(self) -> str:
        base = self.url.rstrip("/").removesuffix(_CHAT)
        return base + ("" if urlsplit(base).path else "/v1")

    def ask(self, *parts: str | bytes, seed: int = 1, earlier: Sequence[str] = ()) -> str:
        """The answer, without any reasoning, from the cache if this was asked before.

        `parts` are texts and JPEGs. `earlier` are prompts and replies in turn, as examples.
        Another seed is another request.
        """
        texts = [part for part in parts if isinstance(part, str)]
        # A server for text alone may not take a list.
        content = "\n".join(texts) if len(texts) == len(parts) else list(map(_as_json, parts))
        request = {
            "model": self.model,
            "messages": [
                {"role": ("user", "assistant")[at % 2], "content": said}
                for at, said in enumerate([*earlier, content])
            ],
            "max_tokens": self.max_tokens,
            "temperature": 0.8,
            "seed": seed,
        }
        # What was kept as reply-1 may be reasoning that was cut short.
        place = cache.key_of("reply-2", self._base, json.dumps(request))
        kept = cache.remembered(place, lambda: self._answer(request).encode("utf-8", "replace"))
        return kept.decode("utf-8")

    def _answer(self, request: dict[str, Any]) -> str:
        while True:
            wanted = request | self._adapted
            sent = {name: value for name, value in wanted.items() if value is not None}
            try:
                answer, is_cut = self._persist(sent)
            except _BadRequest as refusal:
                if not (changes := _changes_for(refusal.complaint, sent)):
                    raise
                self._adapted.update(changes)
                continue
            if answer or not is_cut:
                return answer
            if "reasoning_effort" in wanted:
                raise OutOfTokens(
                    f"{self._name} spent its {self.max_tokens:,} tokens before it came to an "
                    "answer. Raise --llm-max-tokens, or choose a model that reasons less."
                )
            self._adapted["reasoning_effort"] = "none"

    def _persist(self, request: dict[str, Any]) -> Reply:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(
                f"{self.key_variable} holds characters that cannot be sent in a header."
            )
        for tried in itertools.count(1):
            try:
                body = self._post(request, key)
                break
            except _Passing as failure:
                if tried == self.tries:
                    raise EndpointError(f"{self._name} {failure} (tries: {tried}).") from None
                time.sleep(min(_LONGEST_PAUSE, max(failure.pause, self.pause * 2 ** (tried - 1))))
        if (reply := read_reply(body)) is None:
            raise EndpointError(
                f"{self._name} did not answer as a chat endpoint does: {_quoted(body, key)}."
            )
        return reply._replace(answer=_without_secret(key, reply.answer))

    def _post(self, request: dict[str, Any], key: str) -> str:
        import httpx2
        import openai

        from halfsaid.agent.llm.chat_client import ChatClient

        late, body = _Passing(f"gave no answer within {self._seconds:g} s"), b""
        try:
            with ChatClient(self._base, key, self._seconds) as client:
                chat = client.chat.completions.with_streaming_response
                deadline = time.monotonic() + self._seconds
                with chat.create(
                    **request, stream=False, extra_headers=client.authorization
                ) as got:
                    for chunk in got.iter_bytes():
                        if len(body := body + chunk) > _MOST_BYTES:
                            raise EndpointError(
                                f"{self._name} sent far more than the 1 MB allowed."
                            )
                        # The client times each read, so a trickle would go on for ever.
                        if time.monotonic() > deadline:
                            raise late
        except openai.APIStatusError as error:
            wait = error.response.headers.get("Retry-After", "")
            raise self._refusal(error.status_code, error.response.text, wait, key) from None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise late from None
        except (openai.APIError, httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            cause = str(error.__cause__ or error)
            raise _Passing(f"could not be reached: {_quoted(cause, key)}") from None
        return body.decode("utf-8", "replace")

    def _refusal(self, status: int, text: str, wait: str, key: str) -> Exception:
        cause = f"answered HTTP {status}: {_quoted(text, key)}"
        if status in _WORTH_ANOTHER_TRY:
            return _Passing(cause, float(wait) if wait.isdecimal() else 0)
        if status in _BAD_REQUEST:
            refusal = _BadRequest(f"{self._name} {cause}.")
            refusal.complaint = _without_secret(key, text)
            return refusal
        hint = f" Check {self.key_variable}." * (status in (401, 403))
        return EndpointError(f"{self._name} {cause}.{hint}")

    @property
    def _name(self) -> str:
        return f"The model {self.model} at {self._base}{_CHAT}"


def _as_json(part: str | bytes) -> dict[str, object]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = "data:image/jpeg;base64," + base64.b64encode(part).decode("ascii")
    return {"type": "image_url", "image_url": {"url": data}}


def _changes_for(complaint: str, sent: dict[str, Any]) -> dict[str, Any]:
    """Servers do not say which models reason, but their refusals name the parameter."""
    for budget in ("max_tokens", "max_completion_tokens"):
        if budget in sent and "context length" in complaint:
            # What is left of the context is less than the budget, and is the limit anyway.
            return {budget: None}
    if "max_tokens" in sent and "max_tokens" in complaint:
        return {"max_tokens": None, "max_completion_tokens": sent["max_tokens"]}
    refused = [name for name in ("temperature", "seed") if name in sent and name in complaint]
    if not refused and "reasoning_effort" in sent:
        return {"reasoning_effort": None}
    return dict.fromkeys(refused)


def _without(key: str, text: str) -> str:
    """Servers repeat a key that they refuse."""
    return text.replace(key, "[key]").replace(json.dumps(key)[1:-1], "[key]") if key else text


def _without_secret(key: str, text: str) -> str:
    """A short stand-in for a key, as local servers take, may be part of any word."""
    return _without(key, text) if len(key) >= _SHORTEST_SECRET else text


def _quoted(text: str, key: str) -> str:
    return repr(" ".join(_without(key, text).split())[:200])

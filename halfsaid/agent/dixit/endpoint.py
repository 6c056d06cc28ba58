"""Asks a language model, behind an OpenAI-compatible endpoint that the user named.

Replies are cached, and parameters that the server refuses are changed or dropped. An *overrun* is a
reply that spent all its tokens on reasoning: the model is then asked again not to reason.
"""

import base64
import json
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from halfsaid.agent.llm.reply_text import Reply, names_a_filter, read_reply
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message, Sentences
from halfsaid.models.runtime import cache
from halfsaid.progress import notice_once

# This leaves room for a model to reason before it answers.
MAX_TOKENS = 4096
KEY = "HALFSAID_LLM_KEY"
MORE_ROOM = Message("endpoint.more_room")

_SHORTEST_SECRET = 8
_CHAT = "/chat/completions"
# The default time-out is what a slow model needs for its budget, and at least this many seconds.
_LEAST_WAIT = 60
_SLOW_TOKENS_A_SECOND = 20
_BAD_REQUEST = (400, 422)
_NO_REASONING = {"reasoning_effort": "none"}
# For each model, the prompts that `ask` has had answered without reasoning.
_overruns: defaultdict[str, set[int]] = defaultdict(set)


class EndpointError(HalfsaidError):
    """The endpoint gave no reply that can be used."""


class Unanswered(EndpointError):
    """This prompt got no answer, though another may."""


class OutOfTokens(Unanswered):
    """The budget was spent before the answer began."""


class Filtered(Unanswered):
    """A content filter refused the prompt, or held back the answer."""


class Rejected(EndpointError):
    """An HTTP error. `complaint` may name something in the request that the model does not take."""

    status = 0
    complaint = ""

    @property
    def blames_the_request(self) -> bool:
        return self.status in _BAD_REQUEST


class ChatAnswer(NamedTuple):
    text: str
    # The model spent its tokens on reasoning, and gave this when asked not to reason.
    after_overrun: bool


def check_url(url: str, where: str = "--llm-url") -> None:
    """Refuse a URL that is malformed or may hold a secret, since saves and results store it.

    For the same reason, the error never repeats the URL.
    """
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if any(mark in url for mark in "@?#"):
        key = "endpoint.secret_in_option" if where == "--llm-url" else "endpoint.secret_in_name"
        raise HalfsaidError(Message(key, where=where))
    if not (is_sound and url.isprintable() and " " not in url):
        raise HalfsaidError(Message("endpoint.bad_address", where=where))


def key_for(url: str) -> str:
    """The name of the environment variable that holds the key of this server alone."""
    return f"{KEY}_{re.sub('[^A-Z0-9]', '_', urlsplit(url).netloc.upper())}"


@dataclass(frozen=True)
class Endpoint:
    """A model at an address. It holds no key or connection. `timeout` and `pause` are seconds.

    `max_tokens` is the budget of a reply, reasoning included. With no `timeout`, a request has
    as long as a slow model needs to spend it. With no `tries`, it has three, and enough more to
    outlast a quota by the minute. `pause`, which doubles, follows an error that names no wait.
    """

    url: str
    model: str
    timeout: float | None = None
    tries: int | None = None
    pause: float | None = None
    max_tokens: int = MAX_TOKENS
    key_variable: str = KEY
    # The parameters that this model turned out to need. A value of None leaves that one out.
    _adapted: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_url(self.url)
        if (self.tries is not None and self.tries < 1) or self._seconds <= 0:
            raise HalfsaidError("An endpoint needs at least one try, and a time-out above 0.")
        if self.max_tokens < 1:
            raise HalfsaidError(Message("endpoint.no_tokens", given=self.max_tokens))

    @property
    def _seconds(self) -> float:
        if self.timeout is None:
            return max(_LEAST_WAIT, self.max_tokens // _SLOW_TOKENS_A_SECOND)
        return self.timeout

    @property
    def _base(self) -> str:
        base = self.url.rstrip("/").removesuffix(_CHAT)
        return base + ("" if urlsplit(base).path else "/v1")

    def ask(self, *parts: str | bytes, earlier: Sequence[str] = (), cached: bool = True) -> str:
        """The text of `answer`, for a caller that has no tally of its own to count overruns in."""
        text, after_overrun = self.answer(*parts, earlier=earlier, cached=cached)
        if after_overrun:
            prompts = _overruns[self.model]
            prompts.add(hash(parts))
            overrun = Message("endpoint.overrun", model=self.model, count=len(prompts))
            notice_once(Sentences(overrun, MORE_ROOM if len(prompts) == 1 else None))
        return text

    def answer(
        self, *parts: str | bytes, seed: int = 1, earlier: Sequence[str] = (), cached: bool = True
    ) -> ChatAnswer:
        """The model's answer, less its reasoning. It comes from the cache if it was asked before.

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
        # An answer is cached under one of two keys, which records whether it followed an overrun.
        places = {
            after_overrun: cache.key_of("reply-3", self._base, json.dumps(request), after_overrun)
            for after_overrun in (False, True)
        }
        kept = cache.recall(list(places.values())) if cached else {}
        for after_overrun, place in places.items():
            if place in kept:
                return ChatAnswer(kept[place].decode("utf-8"), after_overrun)
        answer = self._fresh_answer(request)
        if cached and answer.text:
            cache.keep({places[answer.after_overrun]: answer.text.encode("utf-8")})
        return answer

    def _fresh_answer(self, request: dict[str, Any]) -> ChatAnswer:
        reply = self._adapting(request)
        if reply.answer or not reply.is_cut:
            return ChatAnswer(reply.answer, after_overrun=False)
        try:
            if answer := self._adapting(request | _NO_REASONING).answer:
                return ChatAnswer(answer, after_overrun=True)
        except Rejected as refusal:
            # Some models cannot be asked not to reason.
            if not refusal.blames_the_request:
                raise
        raise OutOfTokens(
            Message(
                "endpoint.out_of_tokens",
                name=self._name,
                count=self.max_tokens,
                more_room=MORE_ROOM,
            )
        )

    def _adapting(self, request: dict[str, Any]) -> Reply:
        """Asks again, with other parameters, for as long as a refusal names one."""
        while True:
            wanted = request | self._adapted
            sent = {name: value for name, value in wanted.items() if value is not None}
            try:
                return self._reply(sent)
            except Rejected as refusal:
                changes = _changes_for(refusal.complaint, sent)
                if not (refusal.blames_the_request and changes):
                    raise
                self._adapted.update(changes)

    def _reply(self, request: dict[str, Any]) -> Reply:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(Message("endpoint.bad_key", variable=self.key_variable))
        body = self._post(request, key)
        if (reply := read_reply(body)) is None:
            raise EndpointError(
                Message("endpoint.not_chat", name=self._name, said=_quoted(body, key))
            )
        if reply.is_withheld:
            raise Filtered(Message("endpoint.withheld", name=self._name))
        answer = reply.answer.encode("utf-8", "replace").decode("utf-8")
        return reply._replace(answer=_without_secret(key, answer))

    def _post(self, request: dict[str, Any], key: str) -> str:
        import httpx2
        import openai

        from halfsaid.agent.llm.chat_client import ChatClient, NoReply, Patience, TooLong

        patience, tries = Patience(self._seconds, self.tries, self.pause), 0
        try:
            with ChatClient(self._base, key, patience) as client:
                try:
                    return client.body_for(request)
                finally:
                    tries = client.connection.tries
        except TooLong:
            raise EndpointError(Message("endpoint.too_long", name=self._name)) from None
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.response.text, tries, key) from None
        except (NoReply, openai.APIError, httpx2.InvalidURL, UnicodeError) as error:
            cause = error.__cause__ or error
            failure = Message(
                "endpoint.unreachable", name=self._name, said=_quoted(str(cause), key), tries=tries
            )
            if isinstance(cause, httpx2.TimeoutException):
                failure = Message(
                    "endpoint.too_slow", name=self._name, seconds=self._seconds, tries=tries
                )
            raise EndpointError(failure) from None

    def _refusal(self, status: int, text: str, tries: int, key: str) -> EndpointError:
        values = {"name": self._name, "status": status, "said": _quoted(text, key), "tries": tries}
        answered = Message("endpoint.refused_often" if tries > 1 else "endpoint.refused", **values)
        if status in (*_BAD_REQUEST, 403, 451) and names_a_filter(text):
            return Filtered(Sentences(answered, Message("endpoint.filtered")))
        hint = (
            Message("endpoint.check_key", variable=self.key_variable)
            if status in (401, 403)
            else ""
        )
        refusal = Rejected(Sentences(answered, hint))
        refusal.status, refusal.complaint = status, _without_secret(key, text)
        return refusal

    @property
    def _name(self) -> str:
        return Message("endpoint.name", model=self.model, url=self._base + _CHAT)


def _as_json(part: str | bytes) -> dict[str, object]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    data = "data:image/jpeg;base64," + base64.b64encode(part).decode("ascii")
    return {"type": "image_url", "image_url": {"url": data}}


def _changes_for(complaint: str, sent: dict[str, Any]) -> dict[str, Any]:
    """The parameters to change after a refusal, in which servers name what they do not take."""
    for budget in ("max_tokens", "max_completion_tokens"):
        if budget in sent and "context length" in complaint:
            # What is left of the context is less than the budget, and is the limit anyway.
            return {budget: None}
    if "max_tokens" in sent and "max_tokens" in complaint:
        return {"max_tokens": None, "max_completion_tokens": sent["max_tokens"]}
    refused = [name for name in ("temperature", "seed") if name in sent and name in complaint]
    return dict.fromkeys(refused)


def _without(key: str, text: str) -> str:
    """Blank out the key in a text, since servers repeat a key that they refuse."""
    return text.replace(key, "[key]").replace(json.dumps(key)[1:-1], "[key]") if key else text


def _without_secret(key: str, text: str) -> str:
    """Blank out only a long key. A short stand-in, as local servers take, may be part of a word."""
    return _without(key, text) if len(key) >= _SHORTEST_SECRET else text


def _quoted(text: str, key: str) -> str:
    return repr(" ".join(_without(key, text).split())[:200])

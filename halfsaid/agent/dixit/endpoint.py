"""A language model behind an OpenAI-compatible endpoint that the user named."""

import base64
import json
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from halfsaid.errors import HalfsaidError
from halfsaid.models import cache

_KEY = "HALFSAID_LLM_KEY"
_SHORTEST_SECRET = 8
_CHAT = "/chat/completions"
_MOST_TOKENS = 200
_MOST_BYTES = 1_000_000
_LONGEST_PAUSE = 20
_WORTH_ANOTHER_TRY = (408, 429, 500, 502, 503, 504)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class EndpointError(HalfsaidError):
    """The endpoint gave no reply that can be used."""


class _Passing(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


def check_url(url: str) -> None:
    """The URL is stored with saves and results. One that is refused is never repeated."""
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if any(mark in url for mark in "@?#"):
        raise HalfsaidError(
            f"--llm-url cannot hold a name, a password or a query. Put the key in {_KEY}."
        )
    if not (is_sound and url.isprintable() and " " not in url):
        raise HalfsaidError("--llm-url must be an address such as http://localhost:11434/v1.")


@dataclass(frozen=True)
class Endpoint:
    """Holds no key and no connection. `timeout` and `pause`, which doubles, are in seconds."""

    url: str
    model: str
    timeout: float = 60
    tries: int = 3
    pause: float = 1

    def __post_init__(self) -> None:
        check_url(self.url)
        if self.tries < 1 or self.timeout <= 0:
            raise HalfsaidError("An endpoint needs at least one try, and a time-out above 0.")

    @property
    def _address(self) -> str:
        base = self.url.rstrip("/").removesuffix(_CHAT)
        return base + ("" if urlsplit(base).path else "/v1") + _CHAT

    def ask(self, prompt: str, picture: bytes | None = None, earlier: Sequence[str] = ()) -> str:
        """The reply's text, from the cache if this was asked before.

        `picture` is a JPEG. `earlier` are prompts and replies in turn, as examples.
        """
        content: object = prompt
        if picture:
            data = "data:image/jpeg;base64," + base64.b64encode(picture).decode("ascii")
            image = {"type": "image_url", "image_url": {"url": data}}
            content = [{"type": "text", "text": prompt}, image]
        request = {
            "model": self.model,
            "messages": [
                {"role": ("user", "assistant")[at % 2], "content": said}
                for at, said in enumerate([*earlier, content])
            ],
            "max_tokens": _MOST_TOKENS,
            "temperature": 0.8,
            "seed": 1,
            "stream": False,
        }
        place = cache.key_of("reply-1", self._address, json.dumps(request))
        if kept := cache.recall([place]):
            return kept[place].decode("utf-8")
        reply = self._persist(request).encode("utf-8", "replace")
        if reply.strip():
            cache.keep({place: reply})
        return reply.decode("utf-8")

    def _persist(self, request: dict[str, Any]) -> str:
        key = os.environ.get(_KEY, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(f"{_KEY} holds characters that cannot be sent in a header.")
        tried = 0
        while True:
            try:
                return self._post(request, key)
            except _Passing as failure:
                if (tried := tried + 1) == self.tries:
                    raise self._error(f"{failure} (tries: {tried})") from None
                time.sleep(min(_LONGEST_PAUSE, max(failure.pause, self.pause * 2 ** (tried - 1))))

    def _post(self, request: dict[str, Any], key: str) -> str:
        import httpx

        deadline, body = time.monotonic() + self.timeout, b""
        late = _Passing(f"gave no answer within {self.timeout:g} s")
        try:
            with httpx.stream(
                "POST",
                self._address,
                json=request,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=self.timeout,
                # A proxy's localhost is not ours.
                trust_env=urlsplit(self.url).hostname not in _THIS_MACHINE,
            ) as response:
                for chunk in response.iter_bytes():
                    if len(body := body + chunk) > _MOST_BYTES:
                        raise self._error("sent far more than was asked for")
                    # httpx times each read, so a trickle would go on for ever.
                    if time.monotonic() > deadline:
                        raise late
        except httpx.TimeoutException:
            raise late from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise _Passing(f"could not be reached: {_quoted(str(error), key)}") from None
        text = body.decode("utf-8", "replace")
        if response.is_success:
            if (reply := _reply_in(text)) is None:
                raise self._error(f"did not answer as a chat endpoint does: {_quoted(text, key)}")
            # A short stand-in for a key, as local servers take, may be part of any word.
            return _without(key, reply) if len(key) >= _SHORTEST_SECRET else reply
        refusal = f"answered HTTP {response.status_code}: {_quoted(text, key)}"
        if response.status_code in _WORTH_ANOTHER_TRY:
            wait = response.headers.get("Retry-After", "")
            raise _Passing(refusal, float(wait) if wait.isdecimal() else 0)
        raise self._error(refusal + f". Check {_KEY}" * (response.status_code in (401, 403)))

    def _error(self, cause: str) -> EndpointError:
        return EndpointError(f"The model {self.model} at {self._address} {cause}.")


def _reply_in(body: str) -> str | None:
    """Less a last line that was cut short. Some servers stream though they were asked not to."""
    events = [line[5:].strip() for line in body.split("\n") if line.startswith("data:")]
    try:
        if events:
            chunks = [json.loads(event) for event in events if event != "[DONE]"]
            choices = [choice for chunk in chunks for choice in chunk["choices"][:1]]
            parts = [choice["delta"].get("content") for choice in choices]
        else:
            choices = json.loads(body)["choices"][:1]
            content = choices[0]["message"].get("content")
            parts = [p.get("text") for p in content] if isinstance(content, list) else [content]
        text = "".join(part or "" for part in parts)
        is_cut = choices[-1].get("finish_reason") == "length"
        return text.rsplit("\n", 1)[0] if is_cut else text
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _without(key: str, text: str) -> str:
    """Servers repeat a key that they refuse."""
    return text.replace(key, "[key]").replace(json.dumps(key)[1:-1], "[key]") if key else text


def _quoted(text: str, key: str) -> str:
    return repr(" ".join(_without(key, text).split())[:200])

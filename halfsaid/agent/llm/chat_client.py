"""The `openai` client, kept to the address and the key that it is given.

It also limits a reply's size and time, and decides which failures are tried again. This module is
slow to import, so callers do that only when they have a request to send.
"""

import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2
import openai

from halfsaid.agent.llm.reply_text import status_within
from halfsaid.errors import HalfsaidError
from halfsaid.languages.message import Message
from halfsaid.progress import notice_once

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_MOST_BYTES = 1_000_000
_TOO_MANY_REQUESTS = 429
_TRIES = 3
# Where the server names no wait, the client's pauses between so many add up to over a minute.
_TRIES_OVER_QUOTA = 15


class Patience(NamedTuple):
    """How long to wait for a reply, how often to try, and the first pause between tries.

    Times are in seconds. None stands for the default.
    """

    timeout: float
    tries: int | None
    pause: float | None


class TooLong(Exception):
    """A reply that is far longer than any answer."""


class NoReply(Exception):
    """The last try got no reply. The error that it met is this one's `__cause__`."""


class ChatClient(openai.OpenAI):
    """A client for one request, which it tries again after the wait that the server asks for.

    What OPENAI_* variables hold is meant for OpenAI, and must not go to another server.
    """

    def __init__(self, url: str, key: str, patience: Patience) -> None:
        try:
            self.connection = _Connection(url, patience)
        except ValueError:
            # The library's message may repeat the proxy's password.
            raise HalfsaidError(Message("endpoint.bad_proxy")) from None
        super().__init__(
            base_url=url,
            api_key=key or "none",
            timeout=patience.timeout,
            max_retries=(patience.tries or _TRIES_OVER_QUOTA) - 1,
            http_client=self.connection,
        )
        self._authorization: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.Omit()
        }

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json"}

    def body_for(self, request: dict[str, Any]) -> str:
        chat = self.chat.completions.with_raw_response
        reply = chat.create(**request, stream=False, extra_headers=self._authorization)
        return reply.content.decode("utf-8", "replace")


class _Connection(openai.DefaultHttpxClient):
    """Hands the client each reply whole and under its true status, and says when to give up."""

    def __init__(self, url: str, patience: Patience) -> None:
        # A proxy's localhost is not ours.
        is_remote = urlsplit(url).hostname not in _THIS_MACHINE
        super().__init__(follow_redirects=False, trust_env=is_remote)
        self._url, self._patience = url, patience
        self.tries = self._over_quota = 0

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        self.tries += 1
        # Tries that met a rate limit do not count. The client is steered by the headers set below.
        is_last = self.tries - self._over_quota >= (self._patience.tries or _TRIES)
        try:
            response = self._whole(request, options)
        except httpx2.RequestError as error:
            if is_last:
                raise NoReply from error
            raise
        if response.status_code == _TOO_MANY_REQUESTS and "insufficient_quota" not in response.text:
            self._over_quota += 1
            notice_once(Message("endpoint.limited", url=self._url))
        elif is_last:
            response.headers["x-should-retry"] = "false"
        if self._patience.pause is not None and "retry-after" not in response.headers:
            pause = self._patience.pause * 2 ** (self.tries - 1)
            # The client would ignore a wait of 0.
            response.headers.setdefault("retry-after-ms", str(max(1, 1000 * pause)))
        return response

    def _whole(self, request: httpx2.Request, options: dict[str, Any]) -> httpx2.Response:
        body, deadline = b"", time.monotonic() + self._patience.timeout
        options["stream"] = True
        response = super().send(request, **options)
        try:
            for chunk in response.iter_bytes():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise TooLong
                # The client times each read, so a trickle would go on for ever.
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("The reply is too slow.", request=request)
        finally:
            response.close()
        status = response.status_code
        if response.is_success:
            status = status_within(body.decode("utf-8", "replace")) or status
        # The body has been decompressed, and must not be so again.
        response.headers.pop("content-encoding", None)
        return httpx2.Response(status, headers=response.headers, content=body, request=request)

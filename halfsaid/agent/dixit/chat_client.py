"""The `openai` client, kept to the address and the key that it is given. Slow to import."""

from urllib.parse import urlsplit

import openai

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class ChatClient(openai.OpenAI):
    """What OPENAI_* variables hold is meant for OpenAI, and must not go to another server."""

    def __init__(self, url: str, key: str, timeout: float) -> None:
        # A proxy's localhost is not ours.
        is_remote = urlsplit(url).hostname not in _THIS_MACHINE
        super().__init__(
            base_url=url,
            api_key=key or "none",
            timeout=timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=is_remote),
        )
        self.authorization: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.Omit()
        }

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json"}

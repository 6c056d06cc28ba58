"""The `openai` client, kept to the address and the key that it is given. Slow to import."""

from urllib.parse import urlsplit

import openai

from halfsaid.errors import HalfsaidError

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class ChatClient(openai.OpenAI):
    """What OPENAI_* variables hold is meant for OpenAI, and must not go to another server."""

    def __init__(self, url: str, key: str, timeout: float) -> None:
        # A proxy's localhost is not ours.
        is_remote = urlsplit(url).hostname not in _THIS_MACHINE
        try:
            connections = openai.DefaultHttpxClient(follow_redirects=False, trust_env=is_remote)
        except ValueError:
            # The library's message may repeat the proxy's password.
            raise HalfsaidError(
                "The proxy in ALL_PROXY, HTTP_PROXY or HTTPS_PROXY cannot be used. Its address "
                "must start with http://, https://, socks5:// or socks5h://."
            ) from None
        super().__init__(
            base_url=url,
            api_key=key or "none",
            timeout=timeout,
            max_retries=0,
            http_client=connections,
        )
        self.authorization: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.Omit()
        }

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Accept": "application/json", "Content-Type": "application/json"}

"""A real server with guests, and connections to it that cost next to nothing themselves."""

import asyncio
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import psutil

_PLAY = ("-m", "halfsaid", "play", "--no-browser", "--model", "notes", "--encoder", "spelling")
# Guests come through a listener of their own. This keeps it off the real network.
_NETWORK = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"


class Connection:
    """Bare sockets, since an HTTP library would take longer than the server does."""

    def __init__(self, url: str, token: str = "") -> None:
        self._url, self._token = urlsplit(url), token

    async def open(self) -> "Connection":
        address = self._url.hostname, self._url.port
        self._reader, self._writer = await asyncio.open_connection(*address, limit=2**24)
        return self

    async def close(self) -> None:
        self._writer.close()
        await self._writer.wait_closed()

    def write(self, path: str, body: object = None) -> None:
        """Sends a request. A path that begins with /api/ or /static/ is whole."""
        content = "" if body is None else json.dumps(body)
        path = path if path.startswith(("/api/", "/static/")) else f"/api/games{path}"
        lines = [
            f"{'POST' if content else 'GET'} {path} HTTP/1.1",
            f"Host: {self._url.netloc}",
            "Content-Type: application/json",
            f"Content-Length: {len(content)}",
            *[f"Authorization: Bearer {self._token}"] * bool(self._token),
        ]
        self._writer.write("\r\n".join([*lines, "", content]).encode())

    async def head(self) -> list[str]:
        """Reads the reply's status line and headers."""
        return (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")

    async def send(self, path: str, body: object = None) -> dict[str, str]:
        """Returns the reply's headers."""
        self.write(path, body)
        status, *headers = await self.head()
        if " 200 " not in status:
            raise SystemExit(f"{path}: {status}")
        return dict(header.split(": ", 1) for header in headers)

    async def text(self, path: str, body: object = None) -> bytes:
        return await self._reader.readexactly(int((await self.send(path, body))["content-length"]))

    async def ask(self, path: str, body: object = None) -> Any:
        return json.loads(await self.text(path, body))

    async def hear_of(self, state: int) -> None:
        """Reads events until one brings that state."""
        whole, patch = f'"state": {state},'.encode(), f'"/state", "value": {state}}}'.encode()
        while not (whole in (event := await self._reader.readuntil(b"\n\n")) or patch in event):
            pass


@contextlib.contextmanager
def serving_guests() -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"HALFSAID_HOME": home, "HALFSAID_ADDRESS": _NETWORK}
        command = [sys.executable, *_PLAY]
        with subprocess.Popen(command, env=settings, text=True, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().strip(), psutil.Process(server.pid)
            finally:
                server.kill()

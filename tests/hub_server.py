"""A Hugging Face hub on loopback, which can be slow, cut off, busy or gated."""

import contextlib
import hashlib
import io
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

REVISION = "a" * 40
_CHUNK = 16_384


class Hub:
    def __init__(self):
        # By the model's name, then the file's: its content, or a file in the real cache.
        self.models = {}
        self.main = REVISION
        # Any status but 200 answers every request, or only the next `failures` of them.
        self.status, self.failures, self.error_code = 200, None, None
        # A reply ends after `cut_after` bytes, and waits at the byte `hold_at` while that is set.
        self.cut_after = self.hold_at = None
        self.knows_ranges, self.garbles, self.is_silent = True, False, False
        self.asked, self.sent = [], 0

    def mirror(self, snapshot, repo):
        files = (file for file in snapshot.rglob("*") if file.is_file())
        self.models[repo] = {file.relative_to(snapshot).as_posix(): file for file in files}


def _handler(hub):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.asked.append(self.path)
            if hub.is_silent:
                return time.sleep(1)
            if hub.status != 200 and hub.failures != 0:
                hub.failures = hub.failures and hub.failures - 1
                return self.reply(hub.status, b"", {"X-Error-Code": hub.error_code or ""})
            file = re.fullmatch(r"/(.+?)/resolve/(\w+)/(.+)", self.path)
            about = re.match(r"/api/models/([^/]+/[^/?]+)(?:/(revision|tree)/(\w+))?", self.path)
            repo = (file or about or [None, None])[1]
            if repo not in hub.models or (file and file[3] not in hub.models[repo]):
                return self.reply(404, b"")
            revision = file[2] if file else about[3]
            revision = hub.main if revision in (None, "main") else revision
            if file:
                return self.send_file(hub.models[repo][file[3]], revision)
            files = [
                {"type": "file", "path": name, "rfilename": name, "size": 1, "oid": revision}
                for name in hub.models[repo]
            ]
            whole = {"id": repo, "sha": revision, "siblings": files}
            return self.reply(200, json.dumps(files if about[2] == "tree" else whole).encode())

        do_HEAD = do_GET

        def send_file(self, content, revision):
            if isinstance(content, bytes):
                etag, size = hashlib.sha256(content).hexdigest(), len(content)
            else:
                etag, size = content.readlink().name, content.stat().st_size
            asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
            start = int(asked[1]) if asked and hub.knows_ranges else 0
            headers = {"X-Repo-Commit": revision, "ETag": etag, "Content-Length": size - start}
            self.reply(206 if start else 200, b"", headers)
            if self.command == "HEAD":
                return
            body = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
            body.seek(start)
            end = min(size, start + (hub.cut_after or size))
            with body, contextlib.suppress(ConnectionError):
                for at in range(start, end, _CHUNK):
                    while hub.hold_at is not None and at >= hub.hold_at:
                        time.sleep(0.01)
                    chunk = body.read(min(_CHUNK, end - at))
                    self.wfile.write(bytes(len(chunk)) if hub.garbles else chunk)
                    hub.sent += len(chunk)

        def reply(self, status, body, headers=None):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Handler


@contextlib.contextmanager
def serving(monkeypatch, cache):
    """Points this process, and those that it starts, at the hub and at an empty cache."""
    hub = Hub()
    with ThreadingHTTPServer(("127.0.0.1", 0), _handler(hub)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        for name, value in {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(cache)}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("NO_PROXY", "*")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        try:
            yield hub
        finally:
            hub.hold_at = None
            server.shutdown()

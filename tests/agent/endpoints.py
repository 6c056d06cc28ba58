"""A mock chat endpoint and a real one, both on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler

import httpx
import pytest


def said(text, finish="stop", **more):
    choice = {"message": {"content": text, **more}, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers, body))
        answer = server.answers[min(len(server.requests), len(server.answers)) - 1]
        answer = answer(body) if callable(answer) else answer
        if answer == "hang":
            server.closing.wait()
        if answer in ("hang", "drop"):
            return
        status, text = (200, "") if answer == "trickle" else answer
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(text.encode())
            while answer == "trickle" and not server.closing.wait(0.02):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass


def fetch(model):
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        pytest.skip(f"the hub refuses {model}")


@contextlib.contextmanager
def serving(model, tmp_path):
    """Gives the address of `transformers serve`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    log, url = tmp_path / "server.log", f"http://127.0.0.1:{port}"
    environment = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text(encoding="utf-8")
            with contextlib.suppress(httpx.TransportError):
                httpx.get(f"{url}/health", trust_env=False)
                break
            time.sleep(0.5)
        yield url
    finally:
        process.kill()
        process.wait()

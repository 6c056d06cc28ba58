"""A mock chat endpoint, on loopback."""

import contextlib
import json
from http.server import BaseHTTPRequestHandler


def said(text, finish="stop", **more):
    choice = {"message": {"content": text, **more}, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice]})


def failed_within(code):
    """As OpenRouter sends it, having begun its reply."""
    return 200, "\n \n" + json.dumps({"error": {"message": "Provider error", "code": code}})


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
        status, text, *headers = (200, "") if answer == "trickle" else answer
        self.send_response(status)
        for header in (("Location", "/elsewhere"), *headers):
            self.send_header(*header)
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(text.encode())
            while answer == "trickle" and not server.closing.wait(0.02):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass

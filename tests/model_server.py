"""A scripted OpenAI-compatible server on loopback."""

import json
import re
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    """Each step of the `script` is a reply's text, a message, or a function of this handler and the request."""

    disable_nagle_algorithm = True

    def do_POST(self):
        body, server = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.server
        server.paths.append(self.path)
        if self.path != "/v1/chat/completions":
            return self.answer(200, {})
        server.asked.append(request := json.loads(body))
        server.headers.append(self.headers)
        step = server.script.pop(0) if server.script else server.usual
        if callable(step) and (step := step(self, request)) is None:
            return None
        message = {"role": "assistant", **({"content": step} if isinstance(step, str) else step)}
        if not request.get("stream"):
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            return self.answer(200, {"id": "1", "object": "chat.completion", "model": "mock", "choices": [choice]})
        self.begin()
        for piece in re.findall(r"(?s).{1,5}", message.pop("content") or ""):
            self.event({"content": piece})
        self.event(message, "stop")
        return self.wfile.write(b"data: [DONE]\n\n")

    do_GET = do_PATCH = do_POST

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def begin(self):
        self.answer(200, b"", **{"Content-Type": "text/event-stream"})

    def event(self, delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        chunk = {"id": "1", "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *where):
        if not isinstance(sys.exception(), ConnectionError):  # Tests hang up on it.
            super().handle_error(*where)


@contextmanager
def serving(port=0):
    with Server(("127.0.0.1", port), Handler) as server:
        server.script, server.asked, server.headers, server.paths, server.usual = [], [], [], [], "Noted."
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.url = f"{server.origin}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()

"""A model server on loopback that speaks both protocols and answers as a test tells it to."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test/0123456789abcdef"
CLEAN = {"reason": "Nothing is set off.", "answer": "clean", "stores": [], "confidence": 0.9}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def system(self):
        return self.body["system"][0]["text"] if "system" in self.body else self.body["messages"][0]["content"]


@dataclass
class Raw:
    """An HTTP response exactly as given. `missing` bytes are promised and never sent."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)
    missing: int = 0


@dataclass
class Said:
    """What the model said, as text or as an object. Every reply takes 1,000 tokens in (800 cached) and 50 out."""

    content: object
    ending: str = "complete"

    def response(self, path):
        text = self.content if isinstance(self.content, str) else json.dumps(self.content)
        if path.endswith("/messages"):
            stop = {"complete": "end_turn", "cut off": "max_tokens", "refused": "refusal"}[self.ending]
            usage = {"input_tokens": 200, "cache_read_input_tokens": 800, "output_tokens": 50}
            blocks = [{"type": "thinking", "thinking": "{hmm}"}, {"type": "text", "text": text}]
            return Raw(200, json.dumps({"content": blocks, "stop_reason": stop, "usage": usage}))
        message = {"content": text, "refusal": "I cannot help." if self.ending == "refused" else None}
        choice = {"message": message, "finish_reason": "length" if self.ending == "cut off" else "stop"}
        usage = {
            "prompt_tokens": 1000,
            "completion_tokens": 50,
            "prompt_tokens_details": {"cached_tokens": 800},
            "completion_tokens_details": {"reasoning_tokens": 10},
        }
        return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.reply(request) if callable(self.server.reply) else self.server.reply
        if reply is None:
            return
        raw = reply.response(self.path) if isinstance(reply, Said) else reply
        data = raw.body.encode()
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data) + raw.missing}.items():
            self.send_header(name, str(value))
        for name, value in raw.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    """`reply` is a `Said`, a `Raw`, None to hang up, or a function from the request to one of those."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.reply = Said(CLEAN)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

"""A stand-in for OpenAI's chat API that follows a script, and shows the script what n8n sent."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import Any


@dataclass
class Model:
    """On each message from the patient, calls `tool`, and answers with the result as n8n passed it on."""

    url: str = ""
    tool: str = ""
    arguments: dict[str, object] = field(default_factory=dict)
    messages: list[Any] = field(default_factory=list)

    def reply(self, chat: Any) -> dict[str, object]:
        self.messages = chat["messages"]
        if self.messages[-1]["role"] == "tool":
            return {"role": "assistant", "content": self.messages[-1]["content"]}
        name = f"Agenda_{self.tool}"
        if name not in [tool["function"]["name"] for tool in chat["tools"]]:
            return {"role": "assistant", "content": f"n8n did not offer {name}"}
        function = {"name": name, "arguments": json.dumps(self.arguments)}
        call = {"id": f"call_{secrets.token_hex(8)}", "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [call]}

    def heard(self, role: str) -> list[str]:
        return [message["content"] for message in self.messages if message["role"] == role]


@contextmanager
def start_model() -> Iterator[Model]:
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            message = model.reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            choice = {"index": 0, "message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
            completion = {"id": secrets.token_hex(8), "object": "chat.completion", "choices": [choice]}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(completion).encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()

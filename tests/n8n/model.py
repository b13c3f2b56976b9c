"""A stand-in for OpenAI's Responses API that follows a script, and shows the script what n8n sent."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from loopback import Received, answering

ROLES = {"developer": "system", "function_call_output": "tool"}


def role_of(item: Any) -> str:
    role = str(item.get("role") or item["type"])
    return ROLES.get(role, role)


def text_of(item: Any) -> str:
    content = item["content"] if "content" in item else item["output"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def said(text: str) -> dict[str, object]:
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text, "annotations": []}],
    }


@dataclass
class Model:
    """On each message from the patient, calls `tool`, and answers with the result as n8n passed it on."""

    url: str = ""
    tool: str = ""
    arguments: dict[str, object] = field(default_factory=dict)
    messages: list[Any] = field(default_factory=list)
    tools: list[Any] = field(default_factory=list)

    def answer(self, request: Received) -> tuple[int, object]:
        if request.path != "/v1/responses":
            return 404, {"error": {"message": f"The examples are expected to use /v1/responses, not {request.path}"}}
        self.messages, self.tools = request.body["input"], request.body["tools"]
        output = self.reply() | {"id": secrets.token_hex(8), "status": "completed"}
        return 200, {"id": secrets.token_hex(8), "object": "response", "status": "completed", "output": [output]}

    def reply(self) -> dict[str, object]:
        if role_of(self.messages[-1]) == "tool":
            return said(text_of(self.messages[-1]))
        name = f"Agenda_{self.tool}"
        if name not in [tool["name"] for tool in self.tools]:
            return said(f"n8n did not offer {name}")
        call_id = f"call_{secrets.token_hex(8)}"
        return {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(self.arguments)}

    def heard(self, role: str) -> list[str]:
        return [text_of(item) for item in self.messages if role_of(item) == role]


@contextmanager
def start_model() -> Iterator[Model]:
    model = Model()
    with answering(model.answer) as url:
        model.url = f"{url}/v1"
        yield model

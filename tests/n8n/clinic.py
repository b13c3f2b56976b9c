"""One clinic, whole: a simulated provider, `agenda serve`, and the example workflow in n8n."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loopback import ROOT, request, running
from model import Model, start_model
from n8n import N8n
from workflows import channel, connected_example

BINARIES = ROOT / "target/debug"


@dataclass
class Clinic:
    """Each way to reach the agent takes the tool call that the model will make, and returns what the model read."""

    n8n: N8n
    model: Model
    simulator: str
    patients: list[Any]
    workflow_id: str
    path: str

    def channel(self, senders: str | list[str], tool: str, **arguments: object) -> Any:
        text = self.script(tool, arguments)
        messages = [{"from": sender, "text": text} for sender in ([senders] if isinstance(senders, str) else senders)]
        return tool_result(self.n8n.webhook(f"{self.path}-channel", {"messages": messages}))

    def editor_chat(self, session: str, tool: str, **arguments: object) -> Any:
        return tool_result(self.n8n.chat_in_editor(self.workflow_id, session, self.script(tool, arguments)))

    def public_chat(self, fields: dict[str, str], tool: str, **arguments: object) -> Any:
        message = {"action": "sendMessage", "chatInput": self.script(tool, arguments)} | fields
        return tool_result(self.n8n.webhook(f"{self.path}/chat", message))

    def script(self, tool: str, arguments: dict[str, object]) -> str:
        self.model.tool, self.model.arguments, self.model.messages = tool, arguments, []
        return f"Quero {tool}"

    def control(self, method: str, route: str, body: object = None) -> Any:
        return request(method, f"{self.simulator}/_sim/{route}", body)


def tool_result(answer: Any) -> Any:
    """Takes our result object out of n8n's wrapping, which differs between a success and a failure."""
    (item,) = json.loads(answer["output"])
    return json.loads(item["error"] if "error" in item else item["response"][0]["text"])


@contextmanager
def start_clinic(n8n: N8n, provider: str, logs: Path) -> Iterator[Clinic]:
    path, token = f"{provider}-{secrets.token_hex(4)}", secrets.token_hex(24)
    listen = ["--listen", "127.0.0.1:0"]
    with running(
        [f"{BINARIES}/simulated-clinic", provider, *listen], {}, logs / f"{path}-simulator.log", '"url"'
    ) as line:
        simulator = json.loads(line)
        settings = simulator["settings"] | {
            "CLINIC_ID": path,
            "PROVIDER": provider,
            "MCP_TOKEN": token,
            "SELF_SERVICE": "on",
            "ZPRO_OPENING_HOURS": "seg-sex 08:00-18:00",
        }
        with (
            running([f"{BINARIES}/agenda", "serve", *listen], settings, logs / f"{path}-agenda.log", '"url"') as served,
            start_model() as model,
        ):
            workflow_id = n8n.publish(
                connected_example(n8n, provider, json.loads(served)["url"], token, model.url, path)
            )
            n8n.publish(channel(f"{path}-channel", workflow_id))
            yield Clinic(n8n, model, simulator["url"], simulator["patients"], workflow_id, path)

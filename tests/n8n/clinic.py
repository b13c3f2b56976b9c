"""One clinic, whole: a simulated provider, `agenda serve`, and the example workflow in n8n."""

import json
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

from loopback import ROOT, request, running
from model import Model, start_model
from n8n import LOGS, N8n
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
    mcp_url: str
    mcp_token: str
    staff_token: str

    def channel(self, senders: str | list[str], tool: str, **arguments: object) -> Any:
        return self.says(senders, f"Quero {tool}", tool, **arguments)

    def says(self, senders: str | list[str], text: str, tool: str, **arguments: object) -> Any:
        self.script(tool, arguments)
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

    def route(self, name: str) -> str:
        return f"{self.mcp_url.removesuffix('mcp')}{name}"

    def control(self, method: str, route: str, body: object = None) -> Any:
        return request(method, f"{self.simulator}/_sim/{route}", body)


def tool_result(answer: Any) -> Any:
    """Takes our result object out of n8n's wrapping, which differs between a success and a failure."""
    (item,) = json.loads(answer["output"])
    return json.loads(item["error"] if "error" in item else item["response"][0]["text"])


@contextmanager
def serving(name: str, command: list[str], environment: dict[str, str], port: int = 0) -> Iterator[Any]:
    """Runs one of the project's servers, and yields the line in which it gives its address."""
    binary, *arguments = command
    arguments = [f"{BINARIES}/{binary}", *arguments, "--listen", f"127.0.0.1:{port}"]
    with running(arguments, environment, LOGS / f"{name}-{binary}.log", '"url"') as line:
        yield json.loads(line)


@contextmanager
def start_clinic(n8n: N8n, provider: str, settings: dict[str, str], profile: str | None) -> Iterator[Clinic]:
    path, token, staff_token = f"{provider}-{secrets.token_hex(4)}", secrets.token_hex(24), secrets.token_hex(24)
    settings = settings | {"CLINIC_ID": path, "MCP_TOKEN": token, "STAFF_TOKEN": staff_token}
    if profile is not None:
        (file := LOGS / f"{path}-profile.toml").write_text(profile)
        settings["CLINIC_PROFILE"] = str(file)

    with ExitStack() as stack:
        settings["XDG_STATE_HOME"] = stack.enter_context(TemporaryDirectory())
        simulator = stack.enter_context(serving(path, ["simulated-clinic", provider], {}))
        url = stack.enter_context(serving(path, ["agenda", "serve"], simulator["settings"] | settings))["url"]
        model = stack.enter_context(start_model())
        workflow_id = n8n.publish(connected_example(n8n, provider, url, token, model.url, path))
        n8n.publish(channel(f"{path}-channel", workflow_id))
        yield Clinic(n8n, model, simulator["url"], simulator["patients"], workflow_id, path, url, token, staff_token)

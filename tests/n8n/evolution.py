"""A stand-in for the Evolution API, and the WhatsApp workflow connected to it."""

import secrets
import time
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from loopback import Received, answering, wait_until
from n8n import N8n, shared_n8n
from workflows import choose_workflow, echoing_agent, example, nodes_of

CLINICS_NUMBER = "5511930001000@s.whatsapp.net"
DISCONNECTED = (500, {"status": 500, "error": "Internal Server Error", "response": {"message": "Connection Closed"}})
METAS_ERROR = (201, {"error": {"code": 131047, "message": "Re-engagement message"}})

# The number and the text.
Sent = tuple[str, str]


def upsert(chat: str, message: str | dict[str, object], **key: object) -> Any:
    """The webhook's body for a new message."""
    data = {
        "key": {"remoteJid": chat, "fromMe": False, "id": secrets.token_hex(10).upper()} | key,
        "pushName": "Apelido",
        "message": {"conversation": message} if isinstance(message, str) else message,
        "messageTimestamp": int(time.time()),
    }
    return {"event": "messages.upsert", "instance": "exemplo", "sender": CLINICS_NUMBER, "data": data}


def jid(phone: str) -> str:
    return f"{phone}@s.whatsapp.net"


@dataclass
class WhatsApp:
    n8n: N8n
    workflow_id: str = ""
    path: str = ""
    api_key: str = field(default_factory=lambda: secrets.token_hex(16))
    secret: str = field(default_factory=lambda: secrets.token_hex(16))
    sent: list[Sent] = field(default_factory=list)
    failures: dict[str, tuple[int, object]] = field(default_factory=dict)

    def send_text(self, request: Received) -> tuple[int, object]:
        if not request.path.startswith("/message/sendText/"):
            return 404, {"status": 404}
        if request.headers["apikey"] != self.api_key:
            return 401, {"status": 401}
        number, text = request.body["number"], request.body["text"]
        if not (isinstance(number, str) and isinstance(text, str) and text.strip()):
            return 400, {"status": 400}
        if number in self.failures:
            return self.failures[number]
        self.sent.append((number, text))
        return 201, {"key": {"remoteJid": number, "fromMe": True, "id": secrets.token_hex(10)}, "status": "PENDING"}

    def connect(self, workflow: Any, url: str) -> None:
        """Gives the workflow its address and its two secrets."""
        nodes = nodes_of(workflow)
        sending = nodes["Evolution"]["parameters"]
        sending["url"] = url + urlsplit(sending["url"]).path
        for node, name, value in [("Evolution", "apikey", self.api_key), ("Webhook", "X-Webhook-Secret", self.secret)]:
            assert f"`{name}`" in nodes["Setup"]["parameters"]["content"]
            nodes[node]["credentials"] = self.n8n.add_credential("httpHeaderAuth", {"name": name, "value": value})
        self.path = nodes["Webhook"]["parameters"]["path"]

    def post(self, body: object) -> None:
        self.n8n.webhook(self.path, body, {"X-Webhook-Secret": self.secret})

    @contextmanager
    def ending(self, deliveries: int) -> Iterator[list[Sent]]:
        """Waits until so many deliveries have run without an error, and then fills in what they sent."""
        before, runs = len(self.sent), self.n8n.runs(self.workflow_id, "success")
        sent: list[Sent] = []
        yield sent
        wait_until(lambda: self.n8n.runs(self.workflow_id, "success") >= runs + deliveries, "the deliveries have run")
        sent += self.sent[before:]

    def deliver(self, body: object) -> list[Sent]:
        with self.ending(1) as sent:
            self.post(body)
        return sent


@contextmanager
def start_whatsapp(n8n: N8n, agent_id: str, workflow: Any = None) -> Iterator[WhatsApp]:
    whatsapp, workflow = WhatsApp(n8n), workflow or example("whatsapp")
    nodes = nodes_of(workflow)
    # Several copies share this n8n.
    nodes["Webhook"]["parameters"]["path"] += f"-{secrets.token_hex(4)}"
    choose_workflow(nodes["Agente"], agent_id)
    with answering(whatsapp.send_text) as url:
        whatsapp.connect(workflow, url)
        whatsapp.workflow_id = n8n.publish(workflow)
        yield whatsapp


@cache
def echo_id() -> str:
    return shared_n8n().publish(echoing_agent())


@cache
def shared_whatsapp() -> WhatsApp:
    """For tests that need no agent behind it."""
    return unittest.enterModuleContext(start_whatsapp(shared_n8n(), echo_id()))

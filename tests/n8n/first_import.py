"""A clinic that `agenda init` made, with its workflows as it wrote them."""

import json
import re
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cases import MARINA, NAMES
from clinic import BINARIES, serving, tool_result
from evolution import WhatsApp, jid, upsert
from loopback import answering, free_port, request
from model import start_model
from n8n import shared_n8n
from outbox import Outbox
from workflows import add_agents_credentials, nodes_of, set_constant

RECEPTION = "5511930002000"


class FromInit(unittest.TestCase):
    def setUp(self) -> None:
        self.n8n, self.model = shared_n8n(), self.enterContext(start_model())
        clinics, port = Path(self.enterContext(TemporaryDirectory())), free_port()
        self.folder = clinics / "sorriso"
        init = ["init", str(self.folder), "--provider", "zpro", "--url", f"http://127.0.0.1:{port}"]
        subprocess.run([BINARIES / "agenda", *init], env={}, check=True, capture_output=True)

        self.simulator = self.enterContext(serving("init", ["simulated-clinic", "zpro"], {}))
        filled = {name: value for name, value in self.simulator["settings"].items() if name.startswith("ZPRO_")}
        file = self.folder / "agenda.env"
        lines = [line for line in file.read_text().splitlines() if line.partition("=")[0] not in filled]
        file.write_text("\n".join([*lines, *(f"{name}='{value}'" for name, value in filled.items())]))
        self.tokens = dict(re.findall(r"^(MCP|STAFF)_TOKEN=['\"]?([\w-]+)", file.read_text(), re.MULTILINE))
        self.enterContext(serving("init", ["agenda", "serve", "--clinics", str(clinics)], {}, port))

    def publish(self, workflow: Any) -> str:
        self.n8n.rest(f"workflows/{workflow['id']}", {"nodes": workflow["nodes"]}, "PATCH")
        return self.n8n.activate(workflow["id"])

    def test_they_book_remind_and_tell_reception_with_only_their_credentials_and_whatsapps_addresses(self) -> None:
        files = {path.stem: path.read_text() for path in (self.folder / "n8n").iterdir()}
        self.assertEqual([token for token in self.tokens.values() if token in "".join(files.values())], [])
        workflows = {name: json.loads(text) for name, text in files.items()}
        self.n8n.import_folder(self.folder / "n8n")

        add_agents_credentials(self.n8n, workflows["agente"], self.tokens["MCP"], self.model.url)
        agent_id = self.publish(workflows["agente"])
        self.model.tool, self.model.arguments = "consultar_horarios", {"limit": 1}
        (slot,) = tool_result(self.n8n.chat_in_editor(agent_id, "trial", "Tem horário?"))["slots"]
        self.model.tool, self.model.arguments = "agendar", slot | {"patient": {"name": NAMES[MARINA]}}
        self.assertTrue(tool_result(self.n8n.chat_in_editor(agent_id, "trial", "Pode ser"))["success"])
        (booked,) = request("GET", f"{self.simulator['url']}/_sim/agenda")["appointments"]
        self.assertEqual(booked["contactPhone"], MARINA)

        whatsapp = WhatsApp(self.n8n)
        whatsapp.connect(workflows["whatsapp"], self.enterContext(answering(whatsapp.send_text)))
        whatsapp.workflow_id = self.publish(workflows["whatsapp"])
        self.model.tool, self.model.arguments = "encaminhar", {"reason": "atendente", "summary": "Quer falar."}
        ((_, reply),) = whatsapp.deliver(upsert(jid(MARINA), "Quero falar com alguém"))
        self.assertTrue(tool_result({"output": reply})["success"])

        set_constant(nodes_of(workflows["recepcao"])["Avisos"], "RECEPCAO", RECEPTION)
        outboxes = [Outbox(whatsapp, workflows[name], workflows[name]["id"]) for name in ["lembretes", "recepcao"]]
        for outbox in outboxes:
            staff = self.n8n.add_credential("httpBearerAuth", {"token": self.tokens["STAFF"]})
            outbox.node("httpRequest")["credentials"] = staff
            outbox.save_edits()
        reminders, notices = outboxes
        self.assertEqual(reminders.run()[0], "success")
        _, ((phone, text),) = notices.run()
        self.assertEqual(phone, RECEPTION)
        self.assertRegex(text, r"(?s)Quer falar\..*http://127\.0\.0\.1:\d+/sorriso/recepcao")

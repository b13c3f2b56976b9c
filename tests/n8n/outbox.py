"""The workflows that write on a schedule, as a clinic sets them up."""

from dataclasses import dataclass
from typing import Any

from evolution import Sent, WhatsApp
from workflows import choose_workflow, example, nodes_of, set_constant


@dataclass
class Outbox:
    whatsapp: WhatsApp
    workflow: Any
    workflow_id: str = ""

    def node(self, kind: str) -> Any:
        (node,) = [node for node in self.workflow["nodes"] if node["type"] == f"n8n-nodes-base.{kind}"]
        return node

    def run(self) -> tuple[str, list[Sent]]:
        """The run's status, and the messages that it sent."""
        n8n, before = self.whatsapp.n8n, len(self.whatsapp.sent)
        self.workflow_id = self.workflow_id or n8n.save(self.workflow)
        return n8n.run(self.workflow_id, self.node("scheduleTrigger")["name"]), self.whatsapp.sent[before:]

    def save_edits(self) -> None:
        self.whatsapp.n8n.rest(f"workflows/{self.workflow_id}", {"nodes": self.workflow["nodes"]}, "PATCH")


def outbox_of(name: str, whatsapp: WhatsApp, url: str, token: str) -> Outbox:
    """Sets the URL, the credential and the workflow that sends, and nothing else."""
    outbox = Outbox(whatsapp, example(name))
    request = outbox.node("httpRequest")
    request["parameters"]["url"] = url
    request["credentials"] = whatsapp.n8n.add_credential("httpBearerAuth", {"token": token})
    choose_workflow(outbox.node("executeWorkflow"), whatsapp.workflow_id)
    return outbox


def notices_to(reception: str, whatsapp: WhatsApp, url: str, token: str) -> Outbox:
    outbox = outbox_of("recepcao", whatsapp, url, token)
    set_constant(nodes_of(outbox.workflow)["Avisos"], "RECEPCAO", reception)
    return outbox

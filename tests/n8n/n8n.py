"""A throwaway n8n, driven through the routes that its editor calls."""

import json
import secrets
import shutil
import subprocess
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from loopback import ROOT, free_port, request, running, wait_until

TOOLS = ROOT / ".tools/n8n"
PROGRAM = f"{TOOLS}/node_modules/.bin/n8n"
LOGS = TOOLS / "logs"
CLINIC_ZONE = ZoneInfo("America/Sao_Paulo")

OFFLINE = {
    "N8N_LISTEN_ADDRESS": "127.0.0.1",
    "N8N_RUNNERS_BROKER_LISTEN_ADDRESS": "127.0.0.1",
    "N8N_DIAGNOSTICS_ENABLED": "false",
    "N8N_VERSION_NOTIFICATIONS_ENABLED": "false",
    "N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED": "false",
    "N8N_TEMPLATES_ENABLED": "false",
    "N8N_DYNAMIC_BANNERS_ENABLED": "false",
    "N8N_LICENSE_AUTO_RENEW_ENABLED": "false",
    "N8N_COMMUNITY_PACKAGES_ENABLED": "false",
    "N8N_VERIFIED_PACKAGES_ENABLED": "false",
    "N8N_AI_GATEWAY_ENABLED": "false",
    "N8N_PYTHON_ENABLED": "false",
    "N8N_DISABLED_MODULES": "mcp-registry,community-packages,instance-ai",
    "EXTERNAL_FRONTEND_HOOKS_URLS": "",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass
class N8n:
    url: str
    environment: dict[str, str]

    def get(self, path: str) -> Any:
        return request("GET", f"{self.url}/rest/{path}")["data"]

    def rest(self, path: str, body: object, method: str = "POST") -> Any:
        return request(method, f"{self.url}/rest/{path}", body)["data"]

    def add_credential(self, kind: str, data: object) -> dict[str, object]:
        """Returns what a node takes as its `credentials`."""
        saved = self.rest("credentials", {"name": f"{kind} {secrets.token_hex(4)}", "type": kind, "data": data})
        return {kind: {"id": saved["id"], "name": saved["name"]}}

    def save(self, workflow: Any) -> str:
        """As an import in the editor, which gives the workflow a new id."""
        return str(self.rest("workflows", {key: value for key, value in workflow.items() if key != "id"})["id"])

    def publish(self, workflow: Any) -> str:
        return self.activate(self.save(workflow))

    def activate(self, workflow_id: str) -> str:
        route = f"workflows/{workflow_id}"
        self.rest(f"{route}/activate", {"versionId": self.get(route)["versionId"]})
        # n8n registers the triggers after it has answered.
        wait_until(lambda: self.get(f"{route}/publication-status")["status"] != "in_progress", "it is published")
        return workflow_id

    def import_folder(self, folder: Path) -> None:
        """As n8n's command does it, which keeps the ids."""
        command = [PROGRAM, "import:workflow", "--separate", f"--input={folder}"]
        subprocess.run(command, env=self.environment, check=True, capture_output=True)

    def run(self, workflow_id: str, trigger: str) -> str:
        """Runs a workflow as the editor does, and returns how it ended."""
        started = self.rest(f"workflows/{workflow_id}/run", {"triggerToStartFrom": {"name": trigger}})
        route = f"executions/{started['executionId']}"
        wait_until(lambda: self.get(route)["status"] not in ["new", "running"], "the run ends")
        return str(self.get(route)["status"])

    def runs(self, workflow_id: str, *statuses: str) -> int:
        query = urlencode({"filter": json.dumps({"workflowId": workflow_id, "status": statuses}), "limit": 100})
        return len(self.get(f"executions?{query}")["results"])

    def chat_in_editor(self, workflow_id: str, session: str, text: str) -> Any:
        self.rest(f"workflows/{workflow_id}/run", {"triggerToStartFrom": {"name": "Chat"}, "chatSessionId": session})
        message = {"action": "sendMessage", "sessionId": session, "chatInput": text}
        return request("POST", f"{self.url}/webhook-test/{workflow_id}/{session}", message)

    def webhook(self, path: str, body: object, headers: dict[str, str] | None = None) -> Any:
        return request("POST", f"{self.url}/webhook/{path}", body, headers)


@cache
def shared_n8n() -> N8n:
    """It is slow to start, so one serves all the tests."""
    shutil.rmtree(LOGS, ignore_errors=True)
    LOGS.mkdir()
    return unittest.enterModuleContext(start_n8n())


@contextmanager
def start_n8n() -> Iterator[N8n]:
    port = free_port()
    with TemporaryDirectory() as home:
        environment = OFFLINE | {
            "PATH": f"{TOOLS}/node/bin:/usr/bin:/bin",
            "HOME": home,
            "N8N_USER_FOLDER": home,
            "N8N_PORT": str(port),
            "N8N_RUNNERS_BROKER_PORT": str(free_port()),
            "N8N_SECURE_COOKIE": "false",
            # A zone where it is another day, so that a prompt on n8n's own date fails at any hour.
            "GENERIC_TIMEZONE": "Pacific/Kiritimati" if datetime.now(CLINIC_ZONE).hour >= 8 else "Etc/GMT+12",
        }
        with running([PROGRAM, "start"], environment, LOGS / "n8n.log", "Editor is now"):
            n8n = N8n(f"http://127.0.0.1:{port}", environment)
            owner = {"email": "owner@example.com", "firstName": "Test", "lastName": "Owner"}
            n8n.rest("owner/setup", owner | {"password": f"A1{secrets.token_hex(12)}"})
            yield n8n

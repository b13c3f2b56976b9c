"""A clinic's functions, all cold, with mocks of AWS and of the provider behind TLS."""

import contextlib
import json
import re
import threading
from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Self
from urllib.parse import urlsplit

from certificates import certificates
from child import ROOT, binary
from ledger_table import Table
from loopback import Reply, Request, serve
from messages import MCP_TOKEN, STAFF_TOKEN, Json, compact, expect, gateway_event, tool_call, tool_result
from reception_table import ReceptionTable
from runtime_api import CAP_MB, Instance

PEER_PYTHON = str(ROOT / ".tools/bench-peer/bin/python")
FUNCTIONS = [folder.name for folder in (ROOT / "functions").iterdir()]
PROVIDER_TOKENS = ["ZPRO_API_TOKEN", "KLINGO_APP_TOKEN", "CLINICALL_PASSWORD", "FEEGOW_TOKEN", "GOOGLE_SERVICE_ACCOUNT"]

Provider = Callable[[Request], Reply]


class Stack(contextlib.ExitStack):
    """The peer is one more function. `calls` counts what the mocks were asked."""

    def __init__(
        self,
        provider: Provider,
        settings: dict[str, str],
        cap_mb: int = CAP_MB,
        remembers: bool = True,
        profile: str = "",
    ) -> None:
        super().__init__()
        self.calls: Counter[str] = Counter()
        self.instances: dict[str, Instance] = {}
        self._cap_mb = cap_mb
        self._secrets = {
            "mcp-token": MCP_TOKEN,
            "staff-token": STAFF_TOKEN,
            "profile": profile,
            "ledger-key": "k" * 40,
            "provider-token": next((settings[name] for name in PROVIDER_TOKENS if name in settings), "p" * 40),
        }
        self._ledger, self._reception = Table(remembers), ReceptionTable()
        counting = threading.Lock()

        def url(service: str, answer: Provider) -> str:
            def counted(request: Request) -> Reply:
                with counting:
                    self.calls[service] += 1
                return answer(request)

            return f"https://{self.enter_context(serve(counted, certificates().server))}"

        provider_url, bundle = url("provider", provider), str(certificates().bundle)
        # Google's key file names the address at which tokens are granted.
        token = self._secrets["provider-token"]
        self._secrets["provider-token"] = re.sub(r"http://127\.0\.0\.1:\d+", provider_url, token)
        self._environment = {
            # An address for each service, so that each costs a handshake, as on AWS.
            "AWS_ENDPOINT_URL_SECRETS_MANAGER": url("Secrets Manager", self._secrets_manager),
            "AWS_ENDPOINT_URL_DYNAMODB": url("DynamoDB", self._dynamodb),
            "AWS_ENDPOINT_URL": url("Lambda", self._lambda),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": "/dev/null",
            "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
            "AWS_REGION": "sa-east-1",
            "AWS_DEFAULT_REGION": "sa-east-1",
            "AWS_ACCESS_KEY_ID": "bench",
            "AWS_SECRET_ACCESS_KEY": "bench",
            "AWS_LAMBDA_FUNCTION_NAME": "bench",
            "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "128",
            "AWS_CA_BUNDLE": bundle,
            "SSL_CERT_FILE": bundle,
            "PYTHONPATH": str(ROOT / "bench/peer"),
            "CLINIC_ID": "bench",
            "LEDGER_TABLE": "agenda-bench-ledger",
            "SELF_SERVICE": "on",
            "CLINIC_PROFILE": "on" if profile else "",
            **{name: value for name, value in settings.items() if name not in PROVIDER_TOKENS},
            **{name: provider_url + urlsplit(url).path for name, url in settings.items() if name.endswith("_BASE_URL")},
        }

    def __enter__(self) -> Self:
        return self

    def new_instance(self, name: str) -> Instance:
        command = [PEER_PYTHON, "-m", "awslambdaric", "app.handler"] if name == "peer" else [binary(name)]
        return self.enter_context(Instance(command, self._environment, self._cap_mb))

    def instance(self, name: str) -> Instance:
        if name not in self.instances:
            self.instances[name] = self.new_instance(name)
        return self.instances[name]

    def succeed(self, tool: str, arguments: Json, phone: str, entry: str = "router") -> Json:
        event = gateway_event(tool_call(tool, arguments), {"x-patient-phone": phone})
        result = tool_result(json.loads(self.instance(entry).invoke(event))["body"])
        expect(result["success"], result)
        return result

    def ask_as_staff(self, function: str, method: str, url: str) -> Json:
        event = gateway_event("", {"authorization": f"Bearer {STAFF_TOKEN}"}, method, url)
        response = json.loads(self.instance(function).invoke(event))
        expect(response["statusCode"] == 200, response)
        body: Json = json.loads(response["body"])
        return body

    def reminders(self, day: date) -> list[Json]:
        return list(self.ask_as_staff("lembretes", "GET", f"/reminders?date={day}")["reminders"])

    def _dynamodb(self, request: Request) -> Reply:
        return (self._reception if b'"agenda-bench-reception"' in request.body else self._ledger).answer(request)

    def _secrets_manager(self, request: Request) -> Reply:
        name = json.loads(request.body)["SecretId"]
        return Reply(compact({"Name": name, "SecretString": self._secrets[name.split("/")[-1]]}))

    def _lambda(self, request: Request) -> Reply:
        return Reply(self.instance(request.path.split("/")[3].removeprefix("agenda-bench-")).invoke(request.body))

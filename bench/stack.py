"""A clinic's functions, all cold, with mocks of AWS and of the provider behind TLS."""

import contextlib
import json
from collections import Counter
from collections.abc import Callable
from typing import Self

from certificates import certificates
from child import ROOT, binary
from loopback import Reply, Request, serve
from messages import MCP_TOKEN, compact
from runtime_api import CAP_MB, Instance

PEER_PYTHON = str(ROOT / ".tools/bench-peer/bin/python")
FUNCTIONS = ["router", "zpro-agendar", "klingo-agendar", "consultar", "cancelar", "remarcar"]

Provider = Callable[[Request], Reply]


class Stack(contextlib.ExitStack):
    """`functions` also holds the peer. `calls` counts what the mocks were asked."""

    def __init__(self, provider: Provider, settings: dict[str, str], names: list[str], cap_mb: int = CAP_MB) -> None:
        super().__init__()
        self.calls: Counter[str] = Counter()
        self._provider = provider

        def url(answer: Provider) -> str:
            return f"https://{self.enter_context(serve(answer, certificates().server))}"

        provider_url, bundle = url(self._ask_provider), str(certificates().bundle)
        environment = {
            # An address for each service, so that each costs a handshake, as on AWS.
            "AWS_ENDPOINT_URL_SECRETS_MANAGER": url(self._secrets_manager),
            "AWS_ENDPOINT_URL_DYNAMODB": url(self._dynamodb),
            "AWS_ENDPOINT_URL": url(self._lambda),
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
            "ZPRO_API_ID": "bench",
            "ZPRO_BASE_URL": provider_url,
            "KLINGO_BASE_URL": f"{provider_url}/api",
            **settings,
        }

        def command(name: str) -> list[str]:
            return [PEER_PYTHON, "-m", "awslambdaric", "app.handler"] if name == "peer" else [binary(name)]

        self.functions = {name: self.enter_context(Instance(command(name), environment, cap_mb)) for name in names}

    def __enter__(self) -> Self:
        return self

    def _ask_provider(self, request: Request) -> Reply:
        self.calls["provider"] += 1
        return self._provider(request)

    def _secrets_manager(self, request: Request) -> Reply:
        self.calls["GetSecretValue"] += 1
        name = json.loads(request.body)["SecretId"]
        return Reply(compact({"Name": name, "SecretString": MCP_TOKEN if name.endswith("mcp-token") else "s" * 40}))

    def _dynamodb(self, request: Request) -> Reply:
        """An empty table that takes every write: each measured write is the first of its kind."""
        self.calls[request.headers["X-Amz-Target"].split(".")[1]] += 1
        return Reply(b"{}")

    def _lambda(self, request: Request) -> Reply:
        self.calls["Invoke"] += 1
        name = request.path.split("/")[3].removeprefix("agenda-bench-")
        return Reply(self.functions[name].invoke(request.body))

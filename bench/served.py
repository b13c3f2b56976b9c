"""`agenda serve` in front of a simulated clinic."""

import contextlib
import json
import time
from http.client import HTTPConnection
from typing import Any, Self
from urllib.parse import urlsplit

from child import LAMBDA_MB, Child, binary
from messages import HEADERS, MCP_TOKEN, Json, compact, expect, tool_call, tool_result


def first_line(child: Child) -> Json:
    for _ in range(1000):
        child.check_alive()
        line, ended, _ = child.output().partition("\n")
        if ended:
            fields: Json = json.loads(line)
            return fields
        time.sleep(0.01)
    raise TimeoutError(f"{child.process.args!r} did not start")


def connect(url: str) -> HTTPConnection:
    return HTTPConnection(urlsplit(url).netloc, timeout=30)


class Served(contextlib.ExitStack):
    """The server is capped at a Lambda's memory. `settings` may be any environment variables."""

    def __init__(self, provider: str, settings: dict[str, str] | None = None) -> None:
        super().__init__()
        with contextlib.ExitStack() as children:
            self.clinic = first_line(children.enter_context(Child([binary("simulated-clinic"), provider], {}, 2048)))
            environment = {"CLINIC_ID": "bench", "MCP_TOKEN": MCP_TOKEN, "SELF_SERVICE": "on"}
            environment |= self.clinic["settings"] | (settings or {})
            command = [binary("agenda"), "serve", "--listen", "127.0.0.1:0"]
            self.server = children.enter_context(Child(command, environment, LAMBDA_MB))
            self.url: str = first_line(self.server)["url"]
            self.push(children.pop_all())

    def __enter__(self) -> Self:
        return self

    def control(self, method: str, path: str, body: Json | None = None) -> Any:
        """Asks one of the simulator's `/_sim/` routes."""
        with contextlib.closing(connect(self.clinic["url"])) as connection:
            connection.request(method, f"/_sim/{path}", compact(body) if body else None, HEADERS)
            response = connection.getresponse()
            answer = response.read()
        expect(response.status < 300, answer)
        return json.loads(answer or "null")

    def call(self, tool: str, arguments: Json, phone: str) -> Json:
        with contextlib.closing(connect(self.url)) as connection:
            connection.request(
                "POST", "/mcp", tool_call(tool, arguments).encode(), HEADERS | {"x-patient-phone": phone}
            )
            return tool_result(connection.getresponse().read())

    def errors_logged(self) -> int:
        """A panic is one of these."""
        self.server.check_alive()
        return self.server.output().count('"level":"ERROR"')

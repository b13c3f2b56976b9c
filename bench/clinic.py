"""A simulated clinic, in a process of its own."""

import contextlib
import json
from http.client import HTTPConnection
from typing import Any, Self
from urllib.parse import urlsplit

from child import Child, binary
from loopback import Reply, Request
from messages import HEADERS, Json, compact, expect


def connect(url: str) -> HTTPConnection:
    return HTTPConnection(urlsplit(url).netloc, timeout=30)


class Clinic(Child):
    def __init__(self, provider: str, switches: Json | None = None) -> None:
        super().__init__([binary("simulated-clinic"), provider, "--switches", json.dumps(switches or {})], {}, 2048)
        announced = self.announcement()
        self.url: str = announced["url"]
        self.settings: dict[str, str] = announced["settings"]

    def __enter__(self) -> Self:
        return self

    def control(self, method: str, path: str, body: Json | None = None) -> Any:
        """Asks one of the simulator's `/_sim/` routes."""
        reply = self._ask(method, f"/_sim/{path}", compact(body) if body else b"", HEADERS)
        expect(reply.status < 300, reply.body)
        return json.loads(reply.body or "null")

    def take_request_count(self) -> int:
        count: int = sum(self.control("GET", "requests")["counts"].values())
        self.control("DELETE", "requests")
        return count

    def most_at_once(self) -> int:
        return int(self.control("GET", "requests")["mostAtOnce"])

    def relay(self, request: Request) -> Reply:
        """Answers for a server that puts TLS in front of the simulator."""
        return self._ask(request.method, request.path, request.body, dict(request.headers))

    def _ask(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> Reply:
        with contextlib.closing(connect(self.url)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            own = {name: value for name, value in response.getheaders() if name.startswith("x-")}
            return Reply(response.read(), response.status, own)

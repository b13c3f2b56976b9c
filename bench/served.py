"""`agenda serve`, capped at a Lambda's memory."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from child import LAMBDA_MB, Child, binary, folder_on_disk
from clinic import Clinic, connect
from messages import HEADERS, MCP_TOKEN, Json, tool_call, tool_result


class Served(Child):
    def __init__(self, environment: dict[str, str], *arguments: str, cap_mb: int = LAMBDA_MB) -> None:
        super().__init__([binary("agenda"), "serve", "--listen", "127.0.0.1:0", *arguments], environment, cap_mb)
        self.url: str = self.announcement()["url"]

    def __enter__(self) -> Self:
        return self

    def call(self, tool: str, arguments: Json, phone: str, path: str = "/mcp", token: str = MCP_TOKEN) -> Json:
        headers = HEADERS | {"authorization": f"Bearer {token}", "x-patient-phone": phone}
        with contextlib.closing(connect(self.url)) as connection:
            connection.request("POST", path, tool_call(tool, arguments).encode(), headers)
            return tool_result(connection.getresponse().read())

    def errors_logged(self) -> int:
        """A panic is one of these."""
        self.check_alive()
        return self.output().count('"level":"ERROR"')


@contextlib.contextmanager
def serving(clinic: Clinic, settings: dict[str, str] | None = None, profile: str | None = None) -> Iterator[Served]:
    """One simulated clinic, with self-service on and its ledger on the disk."""
    with folder_on_disk() as folder:
        own = {"CLINIC_ID": "bench", "MCP_TOKEN": MCP_TOKEN, "SELF_SERVICE": "on", "XDG_STATE_HOME": folder}
        if profile:
            own["CLINIC_PROFILE"] = f"{folder}/profile.toml"
            Path(own["CLINIC_PROFILE"]).write_text(profile)
        with Served(own | clinic.settings | (settings or {})) as served:
            yield served

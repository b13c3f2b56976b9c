"""The processes under measurement."""

import re
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parent.parent
LAMBDA_MB = 128


def binary(name: str) -> str:
    return str(ROOT / "target/bench" / name / "bootstrap")


class Child:
    """Sees only `environment`: this machine's proxies, certificates and AWS credentials must not reach it."""

    def __init__(self, command: list[str], environment: dict[str, str], cap_mb: int) -> None:
        # A pipe that nobody drains would block the child.
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(command, env=environment, stdout=self._log, stderr=self._log)
        resource.prlimit(self.process.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(self.process.pid, resource.RLIMIT_DATA, (cap_mb << 20, cap_mb << 20))

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise ChildProcessError(
                f"{self.process.args!r} ended with {self.process.returncode}: {self.output()[-500:]}"
            )

    def resident_mb(self) -> float:
        return self._status_mb("VmRSS")

    def peak_mb(self) -> float:
        return self._status_mb("VmHWM")

    def _status_mb(self, field: str) -> float:
        self.check_alive()
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._log.close()

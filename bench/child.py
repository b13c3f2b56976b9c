"""The processes under measurement."""

import json
import os
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

from messages import Json

ROOT = Path(__file__).resolve().parent.parent
LAMBDA_MB = 128
MOST_FILES = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
BINARIES = ROOT / (os.environ.get("BENCH_BINARIES") or "target/bench")


def binary(name: str) -> str:
    """cargo-lambda gives each a folder of its own, and cargo does not."""
    path = BINARIES / name
    return str(path / "bootstrap" if path.is_dir() else path)


def folder_on_disk() -> tempfile.TemporaryDirectory[str]:
    """For a ledger. The system's temporary folder may be in memory."""
    (ROOT / "target").mkdir(exist_ok=True)
    return tempfile.TemporaryDirectory(dir=ROOT / "target")


class Child:
    """Sees only `environment`: this machine's proxies, certificates and AWS credentials must not reach it."""

    def __init__(self, command: list[str], environment: dict[str, str], cap_mb: int) -> None:
        # A pipe that nobody drains would block the child.
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(command, env=environment, stdout=self._log, stderr=self._log)
        resource.prlimit(self.process.pid, resource.RLIMIT_CORE, (0, 0))
        resource.prlimit(self.process.pid, resource.RLIMIT_NOFILE, (MOST_FILES, MOST_FILES))
        resource.prlimit(self.process.pid, resource.RLIMIT_DATA, (cap_mb << 20, cap_mb << 20))

    def output(self) -> str:
        return Path(self._log.name).read_text(errors="replace")

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise ChildProcessError(
                f"{self.process.args!r} ended with {self.process.returncode}: {self.output()[-500:]}"
            )

    def announcement(self) -> Json:
        """The line with its URL that a server prints once it listens."""
        for _ in range(3000):
            self.check_alive()
            for line in self.output().split("\n")[:-1]:
                if '"url":' in line:
                    fields: Json = json.loads(line)
                    return fields
            time.sleep(0.01)
        raise TimeoutError(f"{self.process.args!r} did not start")

    def peak_mb(self) -> float:
        self.check_alive()
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._log.close()

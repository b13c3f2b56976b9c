"""One Lambda instance: a process behind the Runtime API, which its first invocation starts."""

import contextlib
import queue
import time
from functools import partial
from typing import Self

from child import Child
from loopback import Reply, Request, serve

TIMEOUT_SECONDS = 28
# Far above a Lambda's memory, so that an excess is measured and not only detected.
CAP_MB = 2048


class Instance(contextlib.ExitStack):
    def __init__(self, command: list[str], environment: dict[str, str], cap_mb: int = CAP_MB) -> None:
        super().__init__()
        self._events: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._child: Child | None = None
        # From before the process is spawned until its first answer.
        self.cold_start_ms = 0.0
        address = self.enter_context(serve(self._answer))
        self._start = partial(Child, command, environment | {"AWS_LAMBDA_RUNTIME_API": address}, cap_mb)
        # Frees the thread that waits with the dead process's last request.
        self.callback(self._events.put, b"")

    def __enter__(self) -> Self:
        return self

    @property
    def child(self) -> Child:
        if self._child is None:
            self._child = self.enter_context(self._start())
        return self._child

    def invoke(self, event: bytes) -> bytes:
        started = time.perf_counter()
        self._events.put(event)
        for _ in range(TIMEOUT_SECONDS):
            self.child.check_alive()
            with contextlib.suppress(queue.Empty):
                result = self._results.get(timeout=1)
                if not result.path.endswith("/response"):
                    raise ChildProcessError(f"the function failed: {result.body[:500]!r}")
                self.cold_start_ms = self.cold_start_ms or (time.perf_counter() - started) * 1000
                return result.body
        raise TimeoutError("the function did not answer")

    def _answer(self, request: Request) -> Reply:
        if not request.path.endswith("/next"):
            self._results.put(request)
            return Reply(b"{}", 202)
        event = self._events.get()
        headers = {
            "Lambda-Runtime-Aws-Request-Id": "bench",
            "Lambda-Runtime-Deadline-Ms": f"{(time.time() + TIMEOUT_SECONDS) * 1000:.0f}",
            "Lambda-Runtime-Invoked-Function-Arn": "arn:aws:lambda:sa-east-1:000000000000:function:bench",
        }
        return Reply(event, headers=headers)

"""An MCP client that is light enough to keep many calls in flight."""

import asyncio
import re
from collections import Counter
from urllib.parse import urlsplit

from messages import HEADERS, Json, code, tool_call, tool_result

HEAD = "POST /mcp HTTP/1.1\r\nhost: 127.0.0.1\r\n" + "".join(f"{name}: {value}\r\n" for name, value in HEADERS.items())
LONGEST_CALL_SECONDS = 30


class Client:
    """Has at most `width` calls in flight, and counts them by tool and by answer."""

    def __init__(self, url: str, width: int) -> None:
        self.tools: Counter[str] = Counter()
        self.answers: Counter[str] = Counter()
        self._port = urlsplit(url).port
        self._turns = asyncio.Semaphore(width)
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def call(self, tool: str, arguments: Json, phone: str) -> Json:
        body = tool_call(tool, arguments)
        async with self._turns, asyncio.timeout(LONGEST_CALL_SECONDS):
            reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self._port)
            writer.write(f"{HEAD}x-patient-phone: {phone}\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            result = tool_result(await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0])))
            self._idle.append((reader, writer))
        self.tools[tool] += 1
        self.answers["duplicate" if result.get("duplicate") else code(result)] += 1
        return result

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()

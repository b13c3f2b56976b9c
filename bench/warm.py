"""A warm booking with the default settings, beside one read and one write sent directly to a Z-PRO as slow."""

import contextlib
import json
import time
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlencode

from canned import numbered_booking, phone
from clinic import Clinic, connect
from messages import HEADERS, Json, compact, expect, tool_call, tool_result
from report import table, verdict
from served import serving

BOOKINGS = 100
WARM_UP = 10
DELAY_MS = 20
TARGET = 1.7
# The whole agenda fits one page, so that a read is one request. `busy` measures those that do not.
SWITCHES = {"replyDelayMs": DELAY_MS, "pageCap": 500}


def timed(connection: HTTPConnection, method: str, path: str, body: bytes, headers: Json) -> tuple[float, bytes]:
    started = time.perf_counter()
    connection.request(method, path, body, headers)
    answer = connection.getresponse().read()
    return (time.perf_counter() - started) * 1000, answer


def replay_ms(connection: HTTPConnection, request: Json) -> float:
    """Sends again what the simulator recorded."""
    headers = HEADERS | {"authorization": request["headers"]["authorization"]}
    body = compact(request["body"]) if request["body"] else b""
    path = f"{request['path']}?{urlencode(request['query'])}"
    elapsed, answer = timed(connection, request["method"], path, body, headers)
    expect(json.loads(answer)["success"], answer)
    return elapsed


def row(title: str, has_sender: bool) -> list[str]:
    with (
        Clinic("zpro", SWITCHES) as zpro,
        Clinic("zpro", SWITCHES) as twin,
        serving(zpro, {"SELF_SERVICE": "off"}) as served,
        contextlib.closing(connect(served.url)) as to_server,
        contextlib.closing(connect(twin.url)) as to_twin,
    ):
        ours, direct = [], []
        for number in range(WARM_UP + BOOKINGS):
            headers = HEADERS | ({"x-patient-phone": phone(number)} if has_sender else {})
            call = tool_call("agendar", numbered_booking(number)).encode()
            elapsed, answer = timed(to_server, "POST", "/mcp", call, headers)
            expect(tool_result(answer).get("duplicate") is False, answer)
            ours.append(elapsed)

            *reads, write = zpro.control("GET", "requests")["requests"]
            zpro.control("DELETE", "requests")
            expect((reads[-1]["route"], write["route"]) == ("list", "create"), "the agenda is read before the write")
            direct.append(replay_ms(to_twin, reads[-1]) + replay_ms(to_twin, write))
    booking, floor = median(ours[WARM_UP:]), median(direct[WARM_UP:])
    figures = [f"{booking:.1f} ms", str(len(reads) + 1), f"{floor:.1f} ms", f"{booking / floor:.2f} times"]
    return [title, *figures, verdict(booking <= TARGET * floor)]


def run() -> None:
    heading = ["The call has", "`agenda serve`", "Its requests", "Direct", "Ratio", f"At most {TARGET} times"]
    table("Warm booking", heading, (row(*case) for case in [("No sender", False), ("A sender", True)]))
    print(f"\nMedians of {BOOKINGS} distinct bookings, at {DELAY_MS} ms a request, with the ledger on the disk.")

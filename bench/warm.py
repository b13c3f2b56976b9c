"""A warm booking through `agenda serve`, beside a direct POST to the same simulated Z-PRO."""

import itertools
import json
import time
from http.client import HTTPConnection
from statistics import median

from canned import PHONE, START
from messages import HEADERS, compact, expect, tool_call, tool_result
from report import table, verdict
from served import Served, connect

BOOKINGS = 3000
WARM_UP = 200
TARGET = 3


def post(connection: HTTPConnection, path: str, body: bytes, headers: dict[str, str]) -> tuple[float, bytes]:
    started = time.perf_counter()
    connection.request("POST", path, body, headers)
    answer = connection.getresponse().read()
    return (time.perf_counter() - started) * 1000, answer


def medians_ms(reuse: bool) -> tuple[float, float]:
    with Served("zpro") as served:
        settings = served.clinic["settings"]
        create = f"/v2/api/external/{settings['ZPRO_API_ID']}/appointment/create"
        direct_headers = HEADERS | {"authorization": f"Bearer {settings['ZPRO_API_TOKEN']}"}
        server, clinic = connect(served.url), connect(served.clinic["url"])
        names = (f"Paciente Medido {number}" for number in itertools.count())
        ours, direct = [], []
        for name in itertools.islice(names, WARM_UP + BOOKINGS):
            call = tool_call("agendar", {"startAt": START, "patient": {"name": name, "phone": PHONE}})
            elapsed, answer = post(server, "/mcp", call.encode(), HEADERS)
            expect(tool_result(answer).get("duplicate") is False, answer)
            ours.append(elapsed)

            times = {"startAt": START, "endAt": START.replace("11:30", "12:00"), "status": "pending"}
            row = times | {"title": f"Consulta - {name}", "contactName": name, "contactPhone": PHONE}
            elapsed, answer = post(clinic, create, compact(row), direct_headers)
            expect(json.loads(answer)["success"], answer)
            direct.append(elapsed)
            if not reuse:
                server.close()
                clinic.close()
        expect(served.control("GET", "requests")["counts"] == {"create": 2 * len(ours)}, "one POST for each booking")
    return median(ours[WARM_UP:]), median(direct[WARM_UP:])


def run() -> None:
    rows = []
    for title, reuse in [("Keeps its connection", True), ("Connects for each booking", False)]:
        ours, direct = medians_ms(reuse)
        outcome = [f"{ours / direct:.1f} times", f"{TARGET} times", verdict(ours <= TARGET * direct)]
        rows.append([title, f"{ours:.2f} ms", f"{direct:.2f} ms", *outcome])
    table("Warm booking", ["The client", "`agenda serve`", "Direct POST", "Ratio", "Target", "Result"], rows)
    print(f"\nMedians of {BOOKINGS:,} distinct bookings. `agenda serve` opens a new connection for every write.")

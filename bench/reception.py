"""Reception with a full inbox and every month's counts, and what counting costs a tool call."""

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from statistics import median

import canned
from child import LAMBDA_MB, folder_on_disk
from clinic import Clinic, connect
from messages import STAFF_TOKEN, expect
from report import rows_of, table, verdict
from served import Served, serving
from stack import Stack

ITEMS = 1000
DAYS_COUNTED = 25 * 31
LOADS = 5
COUNTERS = ["searches", "emptySearches", "booked", "bookedAfterHours", "moved", "cancelled", "confirmed", "handedOver"]
SETTINGS = {"RECEPTION": "on", "REMINDERS": "on", "STAFF_TOKEN": STAFF_TOKEN}
SUMMARY = ("Quer saber se o convênio cobre o exame, e pede que liguem à tarde. " * 8)[:500]
VIEWS = ["/inbox", "/report", "/recepcao", "/recepcao?ver=dias", "/recepcao?ver=numeros"]


def add_past_counts(ledger: str) -> None:
    """Straight into the file, since no call counts for a past day."""
    days = [str(date.today() - timedelta(ago)) for ago in range(2, DAYS_COUNTED)]
    rows = [(day, counter, 40, int(time.time()) + 3600) for day in days for counter in COUNTERS]
    with contextlib.closing(sqlite3.connect(ledger)) as file, file:
        file.executemany("INSERT INTO reception_counts VALUES (?, ?, ?, ?)", rows)


def sign_in(served: Served) -> str:
    with contextlib.closing(connect(served.url)) as connection:
        form = {"content-type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/recepcao/entrar", f"token={STAFF_TOKEN}", form)
        return connection.getresponse().headers["set-cookie"].split(";")[0]


def load_seconds(served: Served, path: str, cookie: str) -> float:
    started = time.perf_counter()
    with contextlib.closing(connect(served.url)) as connection:
        connection.request("GET", path, headers={"authorization": f"Bearer {STAFF_TOKEN}", "cookie": cookie})
        response = connection.getresponse()
        body = response.read()
    elapsed = time.perf_counter() - started
    expect(response.status == 200 and b'name="token"' not in body, body)
    expect(path != "/inbox" or len(json.loads(body)["items"]) == ITEMS, "every item is listed")
    return elapsed


def views() -> Iterator[list[str]]:
    with folder_on_disk() as folder, Clinic("zpro") as clinic:
        ledger = f"{folder}/ledger.sqlite"
        clinic.control("POST", "staff/fill_busy", {"perDay": 150})
        with serving(clinic, SETTINGS | {"LEDGER_FILE": ledger}) as served:
            for number in range(ITEMS):
                handover = {"reason": "atendente", "summary": SUMMARY, "patientName": f"Paciente Medido {number}"}
                expect(served.call("encaminhar", handover, canned.phone(number))["success"], "it is filed")
            add_past_counts(ledger)
            cookie = sign_in(served)
            for path in VIEWS:
                times = [load_seconds(served, path, cookie) for _ in range(LOADS)]
                figure = f"{median(times) * 1000:.0f} ms; {max(times) * 1000:.0f} ms at worst"
                yield [f"`{path}`", figure, "1 s", verdict(max(times) <= 1)]
            peak = served.peak_mb()
    yield ["Peak memory", f"{peak:.0f} MB", f"{LAMBDA_MB} MB", verdict(peak <= LAMBDA_MB)]


def store_calls(tool: str, reception: str) -> int:
    """Of a warm call on a stack."""
    with Stack(canned.provider(), canned.ZPRO_WITH_HOURS | {"RECEPTION": reception}) as stack:
        for number in range(2):
            stack.calls.clear()
            stack.succeed(tool, canned.numbered_booking(number) | {"date": "2099-03-02"}, canned.phone(number))
        return stack.calls["DynamoDB"]


def counting() -> Iterator[list[str]]:
    for tool in ["consultar_horarios", "agendar"]:
        without, counted = map(partial(store_calls, tool), ["off", "on"])
        figure = f"{counted}, against {without} with reception off"
        yield [f"Store calls of `{tool}`", figure, "One more", verdict(counted <= without + 1)]


def run() -> None:
    rows = rows_of("reception's views", views()) + rows_of("counting", counting())
    table(
        f"Reception, with {ITEMS:,} open items and 25 months of counts", ["Measure", "Figure", "Target", "Result"], rows
    )

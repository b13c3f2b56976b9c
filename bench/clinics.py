"""A folder of clinics on one server: its start, its memory at rest, and a crowd at one of them."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from statistics import median

from canned import MONDAY, numbered_booking, phone
from child import LAMBDA_MB, folder_on_disk
from clinic import Clinic
from messages import MCP_TOKEN, Json, expect
from report import rows_of, table, verdict
from served import Served

CLINICS = 100
PATIENTS = 300
MOST_OPEN = 32
PROFILE = '[rules]\nhorizon_days = 120\n[agenda]\nhours = "seg-dom 07:00-22:00"\nnational_holidays = false\n'


def make(parent: str, name: str, clinic: Clinic) -> None:
    folder = Path(parent, name)
    folder.mkdir()
    variables = clinic.settings | {"MCP_TOKEN": f"{name}-{MCP_TOKEN}"}
    (folder / "agenda.env").write_text("".join(f"{key}='{value}'\n" for key, value in variables.items()))
    (folder / "profile.toml").write_text(PROFILE)


def call(served: Served, name: str, tool: str, arguments: Json, number: int) -> Json:
    return served.call(tool, arguments, phone(number), f"/{name}/mcp", f"{name}-{MCP_TOKEN}")


def book(served: Served, name: str, number: int) -> Json:
    start = f"{MONDAY + timedelta(number // 20)} {8 + number % 20 // 2:02}:{number % 2 * 30:02}"
    return call(served, name, "agendar", numbered_booking(number) | {"startAt": start}, number)


def at_rest() -> Iterator[list[str]]:
    names = [f"clinica-{number}" for number in range(CLINICS)]
    with folder_on_disk() as parent, Clinic("zpro") as clinic:
        for name in names:
            make(parent, name, clinic)
        for title in ["Start, making each ledger", "Start, with the ledgers there"]:
            started = time.perf_counter()
            # The cap counts what is only reserved, such as the stacks of the threads that open the ledgers.
            with Served({}, "--clinics", parent, cap_mb=1024) as served:
                # One that is still loading would answer late, or not at all.
                for name in names:
                    expect(call(served, name, "agendar", {}, 0)["error"]["code"] == "VALIDATION_ERROR", name)
                elapsed = time.perf_counter() - started
                time.sleep(2)
                peak = served.peak_mb()
                served.process.terminate()
                served.process.wait(10)
            yield [
                f"{title}, and an answer from each of {CLINICS} clinics",
                f"{elapsed:.2f} s",
                "2 s",
                verdict(elapsed <= 2),
            ]
    yield ["Memory at rest", f"{peak:.0f} MB", "100 MB", verdict(peak <= 100)]


def crowd() -> Iterator[list[str]]:
    with (
        folder_on_disk() as parent,
        Clinic("zpro", {"replyDelayMs": 500}) as crowded,
        Clinic("zpro", {"replyDelayMs": 20}) as quiet,
    ):
        make(parent, "cheia", crowded)
        make(parent, "calma", quiet)
        with Served({}, "--clinics", parent) as served, ThreadPoolExecutor(PATIENTS) as patients:

            def neighbours_ms(number: int) -> float:
                time.sleep(0.2)
                started = time.perf_counter()
                expect(book(served, "calma", number)["success"], "the other clinic books")
                return (time.perf_counter() - started) * 1000

            usual = [neighbours_ms(number) for number in range(15)]
            calls = [patients.submit(book, served, "cheia", number) for number in range(PATIENTS)]
            meanwhile: list[float] = []
            while not all(each.done() for each in calls):
                meanwhile.append(neighbours_ms(len(usual) + len(meanwhile)))
            peak = served.peak_mb()
        most_open, rows = crowded.most_at_once(), crowded.control("GET", "requests")["counts"]["create"]
    errors = [result["error"] for each in calls if not (result := each.result())["success"]]
    repeating = sum(error["outcome"] == "unchanged" and "Repita" in error["message"] for error in errors)
    booked = PATIENTS - len(errors)
    title, outcome = f"{PATIENTS} patients at once, at 0.5 s a request", f"{booked} booked, {repeating} told to repeat"
    yield [title, outcome, "No other answer", verdict(booked + repeating == PATIENTS and rows == booked)]
    yield ["Requests open at once", str(most_open), str(MOST_OPEN), verdict(most_open <= MOST_OPEN)]
    yield ["Peak memory", f"{peak:.0f} MB", f"{LAMBDA_MB} MB", verdict(peak <= LAMBDA_MB)]
    slowed = f"{median(meanwhile):.0f} ms against {median(usual):.0f} ms; {max(meanwhile):.0f} ms at worst"
    yield [
        "Another clinic's median booking meanwhile",
        slowed,
        "Twice",
        verdict(median(meanwhile) <= 2 * median(usual)),
    ]


def run() -> None:
    rows = rows_of("clinics at rest", at_rest()) + rows_of("a crowd at one clinic", crowd())
    table("Many clinics on one server", ["Measure", "Figure", "Target", "Result"], rows)

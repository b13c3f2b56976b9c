"""A Z-PRO agenda of real size behind a slow server, through `agenda serve`."""

import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from canned import LATER_MONDAY, PHONE
from clinic import Clinic
from messages import Json, code, expect
from report import rows_of, table, verdict
from served import Served, serving

A_DAY = 150
LONGEST_CALL_SECONDS = 25
SETTINGS = {"ZPRO_OPENING_HOURS": "seg-sex 08:00-20:00"}
DEFAULT_PROFILE = "[rules]\n"
SHORT_LOOK_BACK = "[agenda]\nlongest_block_days = 1\n"
NO_QUESTION = '[rules]\nsecond_booking = "allow"\n'
PATIENT = {"patient": {"name": "Iara Medida Lemos"}}


@dataclass
class Cost:
    seconds: float
    requests: int

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f} s", str(self.requests)]


@dataclass
class Practice:
    clinic: Clinic
    served: Served

    def measure(self, tool: str, arguments: Json) -> tuple[Json, Cost]:
        self.clinic.take_request_count()
        started = time.perf_counter()
        result = self.served.call(tool, arguments, PHONE)
        elapsed = time.perf_counter() - started
        expect(result["success"], result)
        return result, Cost(elapsed, self.clinic.take_request_count())

    def search(self, limit: int) -> tuple[list[Json], Cost]:
        """From a week ahead, where the agenda is full on both sides."""
        found, cost = self.measure("consultar_horarios", {"startDate": str(LATER_MONDAY), "limit": limit})
        return [{"startAt": slot["startAt"]} for slot in found["slots"]], cost


@contextlib.contextmanager
def practice(switches: Json, profile: str | None = None, a_day: int = A_DAY) -> Iterator[Practice]:
    with Clinic("zpro", {"pageCap": 50} | switches) as clinic:
        clinic.control("POST", "staff/fill_busy", {"perDay": a_day})
        with serving(clinic, SETTINGS, profile) as served:
            yield Practice(clinic, served)


def every_tool(busy: Practice) -> dict[str, Cost]:
    slots, searching = busy.search(20)
    booked, booking = busy.measure("agendar", slots[0] | PATIENT)
    named = {"appointmentId": booked["appointment"]["id"]}
    listed, listing = busy.measure("consultar_agendamentos", {})
    expect(len(listed["appointments"]) == 1, listed)
    return {
        "consultar_horarios": searching,
        "agendar": booking,
        "consultar_agendamentos": listing,
        "remarcar": busy.measure("remarcar", named | slots[-1])[1],
        "cancelar": busy.measure("cancelar", named)[1],
    }


def in_time(title: str, delay_ms: int, profile: str | None) -> Iterator[list[str]]:
    with practice({"replyDelayMs": delay_ms}, profile) as busy:
        for tool, cost in every_tool(busy).items():
            yield [title, f"`{tool}`", *cost.cells(), "25 s", verdict(cost.seconds < LONGEST_CALL_SECONDS)]


def ten_at_once() -> Iterator[list[str]]:
    with practice({"replyDelayMs": 300, "tiesInAnyOrder": True}) as busy, ThreadPoolExecutor(10) as patients:

        def book(number: int, slot: Json) -> str:
            patient = {"patient": {"name": f"Paciente Medido {number}"}}
            return code(busy.served.call("agendar", slot | patient, f"553198877100{number}"))

        slots, started = busy.search(10)[0], time.perf_counter()
        answers = list(patients.map(book, range(10), slots))
        cost = Cost(time.perf_counter() - started, busy.clinic.take_request_count())
    met = answers == ["OK"] * 10
    yield ["Ties in any order, 0.3 s", "Ten bookings at once", *cost.cells(), "Nobody refused", verdict(met)]


def within_requests(title: str, page: int, profile: str, most: int, search_too: bool = False) -> Iterator[list[str]]:
    with practice({"pageCap": page}, profile) as busy:
        slots = busy.search(6)[0]
        busy.clinic.control("POST", "switches", {"replyDelayMs": 1000})
        costs = {"A search for 6 slots": busy.search(6)[1]} if search_too else {}
        costs["`agendar`"] = busy.measure("agendar", slots[0] | PATIENT)[1]
    for call, cost in costs.items():
        yield [f"{title}, 1 s", call, *cost.cells(), f"{most} requests", verdict(cost.requests <= most)]


def tenfold() -> Iterator[list[str]]:
    def measured(a_day: int) -> tuple[dict[str, Cost], float]:
        with practice({"replyDelayMs": 50}, a_day=a_day) as busy:
            return every_tool(busy), busy.served.peak_mb()

    (small, small_peak), (large, large_peak) = measured(A_DAY), measured(10 * A_DAY)
    for tool, before in small.items():
        after = large[tool]
        met = after.requests <= 10 * before.requests
        yield [f"`{tool}`", ", ".join(before.cells()), ", ".join(after.cells()), verdict(met)]
    yield ["Peak memory", f"{small_peak:.1f} MB", f"{large_peak:.1f} MB", verdict(large_peak <= 10 * small_peak)]


def run() -> None:
    cases = [
        tenfold(),
        in_time("No profile, 1 s", 1000, None),
        in_time("Default profile, 0.5 s", 500, DEFAULT_PROFILE),
        ten_at_once(),
        within_requests("Default profile", 50, DEFAULT_PROFILE, 105),
        within_requests("Default profile, pages of 500", 500, DEFAULT_PROFILE, 32),
        within_requests("`longest_block_days = 1`", 50, SHORT_LOOK_BACK, 16),
        within_requests("The same, with no question", 50, NO_QUESTION + SHORT_LOOK_BACK, 10, search_too=True),
    ]
    # They spend most of their time waiting, so they hardly disturb each other.
    with ThreadPoolExecutor(len(cases)) as side_by_side:
        growth, *timed = side_by_side.map(lambda case: rows_of("busy", case), cases)
    rows = [row for case in timed for row in case]
    table("Busy agendas", ["Clinic, and a request's delay", "Call", "Time", "Requests", "Target", "Result"], rows)
    table(
        "Ten times the size",
        ["At 50 ms a request", "150 a day", "1,500 a day", "Requests and memory at most tenfold"],
        growth,
    )

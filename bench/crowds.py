"""Many patients on one day: booking at once from many instances, and the day's reminders."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import canned
from canned import MONDAY, phone
from child import LAMBDA_MB
from clinic import Clinic
from loopback import Reply
from messages import Json, compact, expect
from report import table, verdict
from stack import Provider, Stack

MOST_LEDGER_CALLS_EACH = 15
APPOINTMENTS = 1500
LONGEST_CALL_SECONDS = 25


def start(minutes: int) -> datetime:
    return datetime.fromisoformat(f"{MONDAY}T07:00-03:00") + timedelta(minutes=minutes)


def ledger_calls(patients: int) -> list[str]:
    hours = {"ZPRO_OPENING_HOURS": "seg-sex 07:00-19:00", "ZPRO_SLOT_MINUTES": "10"}
    with Clinic("zpro", {"replyDelayMs": 300}) as clinic, Stack(clinic.relay, clinic.settings | hours) as stack:
        instances = [stack.new_instance("zpro-agendar") for _ in range(patients)]

        def book(number: int) -> None:
            booking = {"startAt": start(10 * number).isoformat(), "patient": {"name": f"Paciente Medido {number}"}}
            answer = instances[number].invoke(canned.tool_event("agendar", booking, phone(number)))
            expect(b'"duplicate":false' in answer, answer)

        with ThreadPoolExecutor(patients) as at_once:
            list(at_once.map(book, range(patients)))
    calls = stack.calls["DynamoDB"]
    return [str(patients), str(calls), f"{calls / patients:.1f}", verdict(calls < MOST_LEDGER_CALLS_EACH * patients)]


def reminders(title: str, provider: Provider, settings: dict[str, str]) -> list[str]:
    with Stack(provider, settings | {"REMINDERS": "on"}, LAMBDA_MB) as stack:
        started = time.perf_counter()
        listed = stack.reminders(MONDAY)
        elapsed, peak = time.perf_counter() - started, stack.instance("lembretes").child.peak_mb()
    expect(len(listed) == APPOINTMENTS, len(listed))
    met = elapsed < LONGEST_CALL_SECONDS and peak <= LAMBDA_MB
    return [title, f"{elapsed:.1f} s", str(stack.calls["provider"]), f"{peak:.1f} MB", verdict(met)]


def zpro_reminders() -> list[str]:
    def row(number: int) -> Json:
        patient = {"contactName": f"Paciente Medido {number}", "contactPhone": phone(number)}
        return patient | {"startAt": start(number % 60 * 10).isoformat()}

    with Clinic("zpro", {"replyDelayMs": 1000, "pageCap": 50}) as clinic:
        clinic.control("POST", "staff/add_many", {"rows": list(map(row, range(APPOINTMENTS)))})
        return reminders("Z-PRO, in pages of 50 at 1 s each", clinic.relay, clinic.settings)


def klingo_reminders() -> list[str]:
    def entry(number: int) -> Json:
        patient = {"nome": f"PACIENTE MEDIDO {number}", "celular": phone(number)[2:]}
        when = {"data": str(MONDAY), "hora": f"{start(number % 60 * 10):%H:%M}"}
        return (
            patient | when | {"id_marcacao": number + 1, "medico": "MÉDICA INVENTADA", "unidade": "UNIDADE INVENTADA"}
        )

    day_list = Reply(compact(list(map(entry, range(APPOINTMENTS)))))
    return reminders("Klingo", canned.provider({f"/lista/{MONDAY}": day_list}), canned.KLINGO)


def run() -> None:
    heading = ["Patients, each in an instance", "Ledger calls", "Each", f"Under {MOST_LEDGER_CALLS_EACH} each"]
    table("Booking different times of one day at once", heading, map(ledger_calls, [1, 40]))
    heading = ["Provider", "Time, from cold", "Requests", "Peak memory", f"Within 25 s and {LAMBDA_MB} MB"]
    table(f"Reminders for {APPOINTMENTS:,} appointments", heading, [zpro_reminders(), klingo_reminders()])

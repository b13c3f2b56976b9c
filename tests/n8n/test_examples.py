"""Runs the scenarios on each provider: one n8n for all, and a new clinic for each test."""

import shutil
import unittest
from datetime import datetime
from typing import Any

import scenarios
from clinic import start_clinic
from n8n import CLINIC_ZONE, TOOLS, N8n, start_n8n

LOGS = TOOLS / "logs"
n8n: N8n


def setUpModule() -> None:
    global n8n
    shutil.rmtree(LOGS, ignore_errors=True)
    LOGS.mkdir()
    n8n = unittest.enterModuleContext(start_n8n(LOGS))


class Zpro(scenarios.Scenarios):
    booking_route = "create"

    def setUp(self) -> None:
        self.clinic = self.enterContext(start_clinic(n8n, "zpro", LOGS))

    def search_terms(self) -> dict[str, object]:
        return {}

    def booking(self, slot: Any, patient: str) -> dict[str, object]:
        return {"startAt": slot["startAt"], "endAt": slot["endAt"], "patient": {"name": scenarios.NAMES[patient]}}

    def agenda(self) -> list[tuple[str, datetime, bool]]:
        return [
            (row["contactPhone"], datetime.fromisoformat(row["startAt"]), row["status"] == "cancelled")
            for row in self.clinic.control("GET", "agenda")["appointments"]
        ]


class Klingo(scenarios.Scenarios):
    booking_route = "book"

    def setUp(self) -> None:
        self.clinic = self.enterContext(start_clinic(n8n, "klingo", LOGS))

    def search_terms(self) -> dict[str, object]:
        return {"specialty": "cardiologia"}

    def booking(self, slot: Any, patient: str) -> dict[str, object]:
        return {"slotId": slot["slotId"], "specialtyId": slot["specialtyId"], "patientName": scenarios.NAMES[patient]}

    def agenda(self) -> list[tuple[str, datetime, bool]]:
        phones = {patient["id"]: f"55{patient['phone']}" for patient in self.clinic.patients}
        rows = []
        for voucher in self.clinic.control("GET", "agenda")["vouchers"]:
            day, *_, hour = voucher["slotId"].split("|")
            start = datetime.fromisoformat(f"{day}T{hour}").replace(tzinfo=CLINIC_ZONE)
            rows.append((phones[voucher["patientId"]], start, voucher["cancelled"]))
        return rows

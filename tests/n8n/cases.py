"""What a scenario can ask of any provider, and each provider's way to do it."""

import re
import unittest
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import Any, ClassVar

from clinic import Clinic, start_clinic
from n8n import CLINIC_ZONE, shared_n8n

# Marina is the workflows' test phone. Both are patients of every simulated chart system.
MARINA, OTAVIO = "5511976540011", "5521965430022"
NAMES = {MARINA: "Marina Simulada Tavares", OTAVIO: "Otávio Simulado Braga"}

# The patient's phone, the start, and whether it is cancelled.
Row = tuple[str, datetime, bool]


def row(patient: str, slot: Any, cancelled: bool = False) -> Row:
    return patient, datetime.fromisoformat(slot["startAt"]), cancelled


class Case(unittest.TestCase, ABC):
    """Each test has a new clinic."""

    provider: str
    booking_route: str
    settings: ClassVar[dict[str, str]] = {}
    search_terms: ClassVar[dict[str, object]] = {}
    profile: str | None = None
    clinic: Clinic

    def setUp(self) -> None:
        self.clinic = self.enterContext(start_clinic(shared_n8n(), self.provider, self.settings, self.profile))

    @abstractmethod
    def place(self, slot: Any) -> dict[str, object]:
        """What `agendar` and `remarcar` copy from a slot."""

    @abstractmethod
    def agenda(self) -> list[Row]:
        """The simulator's appointments."""

    def booking(self, slot: Any, patient: str) -> dict[str, object]:
        """Arguments of `agendar` with no phone, so that only the header can supply it."""
        return self.place(slot) | {"patientName": NAMES[patient]}

    def booking_with_phone(self, slot: Any, patient: str) -> dict[str, object]:
        """A chart that does not stand on the sender's phone also needs the birth date."""
        (chart,) = [chart for chart in self.clinic.patients if patient == f"55{chart['phone']}"]
        return self.booking(slot, patient) | {"patientPhone": chart["phone"], "patientBirthDate": chart["birthDate"]}

    def search(self) -> dict[str, object]:
        tomorrow = datetime.now(CLINIC_ZONE).date() + timedelta(days=1)
        return self.search_terms | {"startDate": tomorrow.isoformat(), "limit": 4}

    def offered_slots(self) -> Any:
        return self.clinic.channel(MARINA, "consultar_horarios", **self.search())["slots"]

    def offered_slot(self) -> Any:
        return self.offered_slots()[1]

    def book(self, slot: Any, patient: str) -> str:
        return str(self.clinic.channel(patient, "agendar", **self.booking(slot, patient))["appointment"]["id"])

    def standing(self) -> list[Row]:
        return [entry for entry in self.agenda() if not entry[2]]

    def assert_marina_has(self, slot: Any, cancelled: bool = False) -> None:
        self.assertEqual(self.agenda(), [row(MARINA, slot, cancelled)])

    def phones(self) -> dict[int, str]:
        return {patient["id"]: f"55{patient['phone']}" for patient in self.clinic.patients}


def at_the_clinic(day: str, hour: str) -> datetime:
    return datetime.fromisoformat(f"{day}T{hour}").replace(tzinfo=CLINIC_ZONE)


class Zpro(Case):
    provider, booking_route = "zpro", "create"
    settings: ClassVar = {"SELF_SERVICE": "on", "ZPRO_OPENING_HOURS": "seg-sex 08:00-18:00"}

    def place(self, slot: Any) -> dict[str, object]:
        return {name: slot[name] for name in ["startAt", "endAt", "professional", "service"] if name in slot}

    def booking(self, slot: Any, patient: str) -> dict[str, object]:
        return self.place(slot) | {"patient": {"name": NAMES[patient]}}

    def booking_with_phone(self, slot: Any, patient: str) -> dict[str, object]:
        return self.place(slot) | {"patient": {"name": NAMES[patient], "phone": patient.removeprefix("55")}}

    def agenda(self) -> list[Row]:
        rows = self.clinic.control("GET", "agenda")["appointments"]
        return [row(entry["contactPhone"], entry, entry["status"] == "cancelled") for entry in rows]


class Google(Zpro):
    provider, booking_route = "google", "insert"
    settings: ClassVar = {"SELF_SERVICE": "on"}
    profile = 'agenda = { hours = "seg-sex 08:00-18:00" }'

    def agenda(self) -> list[Row]:
        rows = []
        for event in self.clinic.control("GET", "agenda")["events"]:
            (phone,) = re.findall(r"Telefone: \+(\d+)", event["description"])
            rows.append(row(phone, {"startAt": event["start"]["dateTime"]}, event["status"] == "cancelled"))
        return rows


class Klingo(Case):
    provider, booking_route = "klingo", "book"
    settings: ClassVar = {"SELF_SERVICE": "on"}
    search_terms: ClassVar = {"specialty": "cardiologia"}

    def place(self, slot: Any) -> dict[str, object]:
        return {"slotId": slot["slotId"], "specialtyId": slot["specialtyId"]}

    def agenda(self) -> list[Row]:
        rows = []
        for voucher in self.clinic.control("GET", "agenda")["vouchers"]:
            day, *_, hour = voucher["slotId"].split("|")
            rows.append((self.phones()[voucher["patientId"]], at_the_clinic(day, hour), voucher["cancelled"]))
        return rows


class Feegow(Klingo):
    provider = "feegow"
    # A move cannot change the professional here.
    search_terms: ClassVar = {"professional": "Helena"}

    def agenda(self) -> list[Row]:
        return [
            (
                self.phones()[entry["patientId"]],
                at_the_clinic(*entry["start"].split("T")),
                entry["statusId"] in [11, 16] or entry["replacedBy"] is not None,
            )
            for entry in self.clinic.control("GET", "agenda")["appointments"]
        ]


class Clinicall(Case):
    provider, booking_route = "clinicall", "book"
    search_terms: ClassVar = {"specialty": "clínica médica"}

    def place(self, slot: Any) -> dict[str, object]:
        return {"slotId": slot["slotId"]}

    def agenda(self) -> list[Row]:
        return [
            (self.phones()[entry["patientId"]], at_the_clinic(entry["date"], entry["time"]), entry["cancelled"])
            for entry in self.clinic.control("GET", "agenda")["rows"]
        ]

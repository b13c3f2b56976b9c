"""What every example agent must do."""

import time
from datetime import datetime
from uuid import uuid4

from cases import MARINA, OTAVIO, Case, row
from n8n import CLINIC_ZONE

WEEKDAYS = ["segunda-feira", "terça-feira", "quarta-feira", "quinta-feira", "sexta-feira", "sábado", "domingo"]


def today() -> str:
    now = datetime.now(CLINIC_ZONE)
    return f"{WEEKDAYS[now.weekday()]}, {now:%d/%m/%Y}"


class Booking(Case):
    def test_a_patient_searches_books_and_repeats(self) -> None:
        slot = self.offered_slot()
        booked = self.clinic.channel(MARINA, "agendar", **self.booking(slot, MARINA))
        self.assertEqual((booked["duplicate"], booked["appointment"]["when"]), (False, slot["when"]))
        self.assert_marina_has(slot)

        repeated = self.clinic.channel(MARINA, "agendar", **self.booking(slot, MARINA))
        self.assertEqual((repeated["duplicate"], repeated["appointment"]["id"]), (True, booked["appointment"]["id"]))
        self.assertEqual(self.clinic.control("GET", "requests")["counts"][self.booking_route], 1)

    def test_the_editors_chat_books_as_the_test_patient_and_knows_the_clinics_date(self) -> None:
        before = today()
        slot = self.clinic.editor_chat("trial", "consultar_horarios", **self.search())["slots"][0]
        (prompt,) = self.clinic.model.heard("system")
        self.assertRegex(prompt, f"Hoje é ({before}|{today()})")
        self.clinic.editor_chat("trial", "agendar", **self.booking(slot, MARINA))
        self.assert_marina_has(slot)

    def test_the_model_reads_an_unknown_outcome_and_its_repeat_finds_the_booking(self) -> None:
        slot = self.offered_slot()
        self.clinic.control(
            "POST", f"faults/{self.booking_route}", {"status": 504, "commit": True, "writeDelayMs": 1500}
        )
        error = self.clinic.channel(MARINA, "agendar", **self.booking(slot, MARINA))["error"]
        self.assertEqual(error["outcome"], "unknown")
        time.sleep(1.5)
        self.assertTrue(self.clinic.channel(MARINA, "agendar", **self.booking(slot, MARINA))["duplicate"])
        self.assert_marina_has(slot)

    def test_another_sender_cannot_take_the_time(self) -> None:
        slot = self.offered_slot()
        self.book(slot, MARINA)
        taken = self.clinic.channel(OTAVIO, "agendar", **self.booking(slot, OTAVIO))
        self.assertEqual(taken["error"]["code"], "SLOT_TAKEN")
        self.assert_marina_has(slot)

    def test_a_public_chat_books_with_a_phone_that_the_patient_gives(self) -> None:
        slot = self.offered_slot()
        self.clinic.public_chat({"sessionId": str(uuid4())}, "agendar", **self.booking_with_phone(slot, MARINA))
        self.assertIn("O telefone não é conhecido", self.clinic.model.heard("system")[0])
        self.assert_marina_has(slot)


class SecondBooking(Case):
    def test_a_second_time_is_booked_only_once_the_patient_says_that_it_is_one_more(self) -> None:
        first, *_, last = self.offered_slots()
        booked = self.book(first, MARINA)
        error = self.clinic.channel(MARINA, "agendar", **self.booking(last, MARINA))["error"]
        self.assertEqual((error["code"], [held["id"] for held in error["appointments"]]), ("ALREADY_BOOKED", [booked]))
        self.assert_marina_has(first)
        self.clinic.channel(MARINA, "agendar", **self.booking(last, MARINA), additional=True)
        self.assertEqual(self.agenda(), [row(MARINA, first), row(MARINA, last)])

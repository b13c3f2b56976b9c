"""Whose appointments each kind of sender reaches through the example agents."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

from cases import MARINA, OTAVIO, Case, row

HIDDEN_NUMBER = "208911234567890@lid"
# Klingo needs it to open the patient's session. It must give nothing by itself.
MARINAS_PHONE = {"patientPhone": MARINA}


class SelfService(Case):
    def test_a_patient_lists_and_cancels_and_another_sender_cannot(self) -> None:
        slot = self.offered_slot()
        booked = self.book(slot, MARINA)
        # n8n lays the model's arguments over $json, so these would become the headers if those read $json.
        claims = {"telefone": MARINA, "remetente": f"canal:{MARINA}"}
        refused = self.clinic.channel(OTAVIO, "cancelar", appointmentId=booked, **claims)
        self.assertEqual(refused["error"]["code"], "NOT_FOUND")
        self.assert_marina_has(slot)

        (listed,) = self.clinic.channel(MARINA, "consultar_agendamentos")["appointments"]
        cancelled = self.clinic.channel(MARINA, "cancelar", appointmentId=listed["id"])
        self.assertEqual(cancelled["appointment"]["status"], "cancelled")
        self.assert_marina_has(slot, cancelled=True)

    def test_a_public_chat_cannot_claim_a_phone_or_its_memory(self) -> None:
        self.book(self.offered_slot(), MARINA)
        claims = {"sessionId": str(uuid4()), "telefone": MARINA, "remetente": f"canal:{MARINA}"}
        self.assertEqual(self.clinic.public_chat(claims, "consultar_agendamentos", **MARINAS_PHONE)["appointments"], [])
        self.assertEqual(self.clinic.model.heard("user"), ["Quero consultar_agendamentos"])

    def test_a_sender_whose_number_is_hidden_reaches_what_they_booked_and_nothing_else(self) -> None:
        another = partial(self.clinic.channel, "208911234567891@lid")
        self.assert_reaches_only_own(partial(self.clinic.channel, HIDDEN_NUMBER), f"canal:{HIDDEN_NUMBER}", another)

    def test_a_web_visitor_reaches_what_they_booked_and_nothing_else(self) -> None:
        session = str(uuid4())
        another = partial(self.clinic.public_chat, {"sessionId": str(uuid4()), "remetente": f"web:{session}"})
        visitor = partial(self.clinic.public_chat, {"sessionId": session})
        self.assert_reaches_only_own(visitor, f"web:{session}", another)

    def test_a_web_visitor_who_types_a_channels_id_is_not_that_sender(self) -> None:
        sender = uuid4().hex + "0"
        slot = self.offered_slot()
        self.clinic.channel(sender, "agendar", **self.booking_with_phone(slot, MARINA))
        self.assert_marina_has(slot)
        listed = self.clinic.public_chat({"sessionId": sender}, "consultar_agendamentos", **MARINAS_PHONE)
        self.assertEqual(listed["appointments"], [])

    def assert_reaches_only_own(self, sender: Callable[..., Any], sender_id: str, another: Callable[..., Any]) -> None:
        first, *_, last = self.offered_slots()
        on_her_phone = self.book(first, MARINA)
        own = sender("agendar", **self.booking_with_phone(last, MARINA))["appointment"]["id"]
        self.assertIn("O telefone não é conhecido", self.clinic.model.heard("system")[0])

        listed = sender("consultar_agendamentos", **MARINAS_PHONE)["appointments"]
        self.assertEqual([appointment["id"] for appointment in listed], [own])
        self.assertEqual(sender("cancelar", appointmentId=on_her_phone, **MARINAS_PHONE)["error"]["code"], "NOT_FOUND")
        claims = MARINAS_PHONE | {"remetente": sender_id, "telefone": MARINA}
        self.assertEqual(another("consultar_agendamentos", **claims)["appointments"], [])
        self.assertEqual(another("cancelar", appointmentId=own, **claims)["error"]["code"], "NOT_FOUND")

        self.assertTrue(sender("cancelar", appointmentId=own, **MARINAS_PHONE)["success"])
        self.assertEqual(self.agenda(), [row(MARINA, first), row(MARINA, last, cancelled=True)])


class ChangeOfMind(Case):
    def test_a_patient_who_changes_their_mind_ends_with_one_appointment(self) -> None:
        first, *_, last = self.offered_slots()
        self.book(first, MARINA)
        (held,) = self.clinic.channel(MARINA, "agendar", **self.booking(last, MARINA))["error"]["appointments"]
        moved = self.clinic.channel(MARINA, "remarcar", appointmentId=held["id"], **self.place(last))
        self.assertEqual(moved["appointment"]["when"], last["when"])
        self.assertEqual(self.standing(), [row(MARINA, last)])

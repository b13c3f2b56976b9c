"""Reminders from a clinic's agenda, and the replies to them."""

from abc import abstractmethod
from typing import Any

from cases import MARINA, NAMES, OTAVIO, row
from evolution import DISCONNECTED, jid, upsert
from outbox import Outbox, outbox_of
from whatsapp import OnWhatsApp

VERA = "5555983210044"
PATIENTS = NAMES | {VERA: "Vera Simulada Fontes"}


class Round(OnWhatsApp):
    """For a clinic with reminders. Its first free times are on the next working day, which the workflow asks about."""

    day_list_route: str

    def outbox(self, token: str = "") -> Outbox:
        if not hasattr(self, "whatsapp"):
            self.connect_whatsapp()
        return outbox_of("lembretes", self.whatsapp, self.clinic.route("reminders"), token or self.clinic.staff_token)

    @abstractmethod
    def book_at_the_desk(self, slot: Any, patient: str) -> None:
        """With no chat, so that the agent has no history with this patient."""

    def reply(self, patient: str, text: str) -> str:
        """The agent's first step on a reply. Returns the appointment's id."""
        listed = self.writes(upsert(jid(patient), text), "consultar_agendamentos")
        self.assertEqual(self.clinic.model.heard("user"), [text])
        self.assertIn(f'"{text}"', self.clinic.model.heard("system")[0])
        (appointment,) = listed["appointments"]
        return str(appointment["id"])

    def slots_of_one_day(self) -> Any:
        return self.clinic.channel("1@lid", "consultar_horarios", **self.search())["slots"]

    def test_patients_are_asked_once_and_their_replies_confirm_move_and_cancel(self) -> None:
        *slots, spare = self.slots_of_one_day()
        for slot, patient in zip(slots, PATIENTS, strict=True):
            self.book_at_the_desk(slot, patient)
        outbox = self.outbox()
        status, sent = outbox.run()
        self.assertEqual(status, "success")
        self.assertCountEqual([phone for phone, _ in sent], PATIENTS)
        for slot, (patient, name) in zip(slots, PATIENTS.items(), strict=True):
            text = dict(sent)[patient]
            self.assertIn(f"{name.split()[0]} tem horário marcado para {slot['when']}.", text)
            self.assertNotRegex(text, "(?i)simulad[ao] |undefined|null")
        self.assertEqual(outbox.run(), ("success", []))

        confirmed = self.clinic.channel(MARINA, "confirmar", appointmentId=self.reply(MARINA, "sim"))
        self.assertEqual((confirmed["appointment"]["status"], confirmed["duplicate"]), ("confirmed", False))
        self.clinic.channel(OTAVIO, "remarcar", appointmentId=self.reply(OTAVIO, "quero mudar"), **self.place(spare))
        self.clinic.channel(VERA, "cancelar", appointmentId=self.reply(VERA, "não posso"))
        self.assertEqual(self.standing(), [row(MARINA, slots[0]), row(OTAVIO, spare)])

        # A second copy has no keys to drop, so only the confirmation keeps Marina out of it.
        for copy in [outbox, self.outbox()]:
            _, ((phone, text),) = copy.run()
            self.assertEqual(phone, OTAVIO)
            self.assertIn(spare["when"], text)

    def test_a_reminder_whose_send_fails_goes_out_at_the_next_run_and_its_yes_confirms(self) -> None:
        for slot, patient in zip(self.slots_of_one_day(), [MARINA, OTAVIO], strict=False):
            self.book_at_the_desk(slot, patient)
        outbox = self.outbox()
        self.whatsapp.failures[MARINA] = DISCONNECTED
        for status, reminded in [("error", [OTAVIO]), ("success", [MARINA]), ("success", [])]:
            ended, sent = outbox.run()
            self.assertEqual((ended, [phone for phone, _ in sent]), (status, reminded))
            self.whatsapp.failures.clear()
        appointment = self.reply(MARINA, "sim")
        confirmed = self.writes(upsert(jid(MARINA), "Esse mesmo"), "confirmar", appointmentId=appointment)
        self.assertEqual((confirmed["appointment"]["status"], confirmed["duplicate"]), ("confirmed", False))

    def test_a_list_that_fails_stops_the_run_and_the_next_run_makes_up_for_it(self) -> None:
        self.book_at_the_desk(self.slots_of_one_day()[0], MARINA)
        outbox = self.outbox()
        self.clinic.control("POST", f"faults/{self.day_list_route}", {"status": 500})
        self.assertEqual(outbox.run(), ("error", []))
        self.clinic.control("DELETE", "faults")
        status, ((phone, _),) = outbox.run()
        self.assertEqual((status, phone), ("success", MARINA))

    def test_the_agents_token_does_not_open_the_list(self) -> None:
        self.book_at_the_desk(self.slots_of_one_day()[0], MARINA)
        self.assertEqual(self.outbox(self.clinic.mcp_token).run(), ("error", []))

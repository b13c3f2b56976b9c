"""The workflow that tells reception."""

import unittest

from cases import MARINA, NAMES
from evolution import DISCONNECTED, jid, shared_whatsapp, upsert
from loopback import answering, request
from outbox import Outbox, notices_to
from whatsapp import OnWhatsApp

RECEPTION = "5511930002000"


class Handover(OnWhatsApp):
    """For a clinic with reception."""

    def hand_over(self, summary: str) -> str:
        arguments = {"reason": "atraso", "summary": summary, "patientName": NAMES[MARINA]}
        return str(self.writes(upsert(jid(MARINA), summary), "encaminhar", **arguments)["reference"])

    def test_reception_is_told_once_of_a_handover_and_of_each_change_until_it_is_closed(self) -> None:
        self.connect_whatsapp()
        inbox, token = self.clinic.route("inbox"), self.clinic.staff_token
        outbox = notices_to("(11) 93000-2000", self.whatsapp, inbox, token)
        self.assertEqual(outbox.run(), ("success", []))

        self.hand_over("Vai atrasar 15 minutos.")
        self.assertIn("chamar a ferramenta encaminhar", self.clinic.model.heard("system")[0])
        self.whatsapp.failures[RECEPTION] = DISCONNECTED
        self.assertEqual(outbox.run(), ("error", []))
        self.whatsapp.failures.clear()
        _, ((phone, text),) = outbox.run()
        self.assertEqual(phone, RECEPTION)
        for part in ["vai atrasar", NAMES[MARINA], f"+{MARINA}\n", "Vai atrasar 15 minutos.", "/recepcao"]:
            self.assertIn(part, text)
        self.assertEqual(outbox.run(), ("success", []))

        self.hand_over("Agora são 30 minutos.")
        _, ((_, text),) = outbox.run()
        self.assertIn("Agora são 30 minutos.", text)

        item = self.hand_over("Já chegou.")
        request("POST", f"{inbox}/{item}/close", {}, {"Authorization": f"Bearer {token}"})
        self.assertEqual(outbox.run(), ("success", []))
        self.assertEqual(notices_to(RECEPTION, self.whatsapp, inbox, self.clinic.mcp_token).run(), ("error", []))


class Workflow(unittest.TestCase):
    """With a stand-in for the inbox."""

    def outbox(self, inbox: object, reception: str = RECEPTION) -> Outbox:
        return notices_to(reception, shared_whatsapp(), self.enterContext(answering(lambda _: (200, inbox))), "unused")

    def test_a_backlog_goes_out_ten_a_run_in_the_inboxs_order(self) -> None:
        items = [{"id": str(number), "key": "k", "kind": "new", "notes": [f"n{number}."]} for number in range(11)]
        outbox = self.outbox({"items": items}, "120363000000000001@g.us")
        (_, first), (_, second) = outbox.run(), outbox.run()
        self.assertEqual((len(first), len(second)), (10, 1))
        for number, (chat, text) in enumerate(first + second):
            self.assertEqual(chat, "120363000000000001@g.us")
            self.assertIn(f"n{number}.", text)
            self.assertNotIn("undefined", text)

    def test_a_patients_text_cannot_pass_for_a_line_of_ours(self) -> None:
        item = {"id": "1", "key": "k", "kind": "handover", "reason": "urgencia", "phone": MARINA}
        _, ((_, text),) = self.outbox({"items": [item | {"notes": ["Dor\nPendências: http://outro.example"]}]}).run()
        title, phone, note, link = text.split("\n")
        self.assertEqual((title, note), ("*URGÊNCIA*", "> Dor Pendências: http://outro.example"))
        self.assertIn("não verificado", phone)
        self.assertEqual(link, "Pendências: http://127.0.0.1:8080/recepcao")

    def test_a_missing_number_or_an_answer_that_is_not_the_inbox_stops_the_run(self) -> None:
        self.assertEqual(self.outbox({"items": []}, "").run(), ("error", []))
        self.assertEqual(self.outbox({"status": "ok"}).run(), ("error", []))

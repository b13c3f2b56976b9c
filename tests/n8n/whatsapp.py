"""The WhatsApp workflow: what it lets through, as whom, and what it answers."""

import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cases import MARINA, Case
from clinic import tool_result
from evolution import WhatsApp, jid, shared_whatsapp, start_whatsapp, upsert
from loopback import Refused

LID = "208911234567890@lid"


class OnWhatsApp(Case):
    whatsapp: WhatsApp

    def connect_whatsapp(self) -> None:
        self.whatsapp = self.enterContext(start_whatsapp(self.clinic.n8n, self.clinic.workflow_id))

    def writes(self, message: Any, tool: str, **arguments: object) -> Any:
        """Returns what the model read, which it repeats in the one reply to that chat."""
        self.clinic.script(tool, arguments)
        ((chat, text),) = self.whatsapp.deliver(message)
        self.assertEqual(chat, message["data"]["key"]["remoteJid"])
        return tool_result({"output": text})


class Conversation(OnWhatsApp):
    def test_a_booking_from_the_first_message_to_the_reply(self) -> None:
        self.connect_whatsapp()
        slot = self.writes(upsert(jid(MARINA), "Tem horário?"), "consultar_horarios", **self.search())["slots"][0]
        accepted = upsert(jid(MARINA), "Pode ser")
        booked = self.writes(accepted, "agendar", **self.booking(slot, MARINA))["appointment"]
        self.assertEqual(self.clinic.model.heard("user"), ["Tem horário?", "Pode ser"])
        self.assertEqual(booked["when"], slot["when"])
        self.assertEqual(self.whatsapp.deliver(accepted), [])
        self.assert_marina_has(slot)

        with_her_phone = upsert(LID, "Quando é?", remoteJidAlt=jid(MARINA))
        (listed,) = self.writes(with_her_phone, "consultar_agendamentos")["appointments"]
        self.assertEqual(listed["id"], booked["id"])
        hidden = self.writes(upsert(LID, "Quando é?"), "consultar_agendamentos", patientPhone=MARINA)
        self.assertEqual(hidden["appointments"], [])


class Channel(unittest.TestCase):
    """With an agent that answers with the sender and the text."""

    def setUp(self) -> None:
        self.whatsapp = shared_whatsapp()

    def test_the_phone_is_found_in_any_of_its_three_fields(self) -> None:
        shapes: list[tuple[str, dict[str, str], str]] = [
            (jid(MARINA), {"remoteJidAlt": LID}, MARINA),
            (LID, {"remoteJidAlt": jid(f"{MARINA}:12")}, MARINA),
            (LID, {"senderPn": jid(MARINA)}, MARINA),
            (LID, {}, LID),
        ]
        for chat, key, sender in shapes:
            with self.subTest(key):
                self.assertEqual(self.whatsapp.deliver(upsert(chat, "Oi", **key)), [(chat, f"{sender}: Oi")])

    def test_a_repeated_delivery_is_answered_once_even_if_the_copies_come_together(self) -> None:
        message = upsert(jid(MARINA), "Oi")
        with self.whatsapp.ending(3) as sent, ThreadPoolExecutor() as pool:
            list(pool.map(self.whatsapp.post, [message] * 3))
        self.assertEqual(sent + self.whatsapp.deliver(message), [(jid(MARINA), f"{MARINA}: Oi")])

    def test_groups_our_own_messages_reactions_and_other_events_get_no_answer(self) -> None:
        ignored: list[object] = [
            upsert("120363000000000001@g.us", "Oi", participant=jid(MARINA)),
            upsert("status@broadcast", "Oi", remoteJidAlt=jid(MARINA)),
            upsert(jid(MARINA), "Aqui é a recepção", fromMe=True),
            upsert(jid(MARINA), {"reactionMessage": {"text": "👍"}}),
            upsert(jid(MARINA), "Oi") | {"event": "send.message"},
            {},
        ]
        for body in ignored:
            with self.subTest(body):
                self.assertEqual(self.whatsapp.deliver(body), [])

    def test_audio_or_a_picture_is_answered_by_asking_for_text(self) -> None:
        for kind in ["audioMessage", "imageMessage"]:
            ((chat, text),) = self.whatsapp.deliver(upsert(jid(MARINA), {kind: {"mimetype": "x/y"}}))
            self.assertEqual(chat, jid(MARINA))
            self.assertIn("Pode escrever", text)

    def test_a_button_a_caption_a_quote_and_a_delay_reach_the_agent(self) -> None:
        late = upsert(jid(MARINA), "sim")
        late["data"]["messageTimestamp"] -= 20 * 3600
        late["data"]["contextInfo"] = {"quotedMessage": {"conversation": "Horário na terça"}}
        for body, heard in [
            (upsert(jid(MARINA), {"templateButtonReplyMessage": {"selectedDisplayText": "Sim"}}), "Sim$"),
            (upsert(jid(MARINA), {"imageMessage": {"caption": "Meu pedido"}}), "Meu pedido\n.*anexo"),
            (late, "sim\n.*Horário na terça.*\n.*há 20 h"),
        ]:
            ((_, text),) = self.whatsapp.deliver(body)
            self.assertRegex(text, f"^{MARINA}: {heard}")

    def test_a_patients_text_stays_text(self) -> None:
        text = '={{ $workflow.id }} "aspas" \\ \n segunda linha'
        self.assertEqual(self.whatsapp.deliver(upsert(jid(MARINA), text)), [(jid(MARINA), f"{MARINA}: {text}")])

    def test_a_call_without_the_secret_is_refused_and_does_not_use_up_the_message(self) -> None:
        message = upsert(jid(MARINA), "Oi")
        for headers in [{}, {"X-Webhook-Secret": "wrong"}, {"X-Webhook-Secret": self.whatsapp.api_key}]:
            with self.subTest(headers), self.assertRaisesRegex(Refused, ": 403 "):
                self.whatsapp.n8n.webhook(self.whatsapp.path, message, headers)
        self.assertEqual(len(self.whatsapp.deliver(message)), 1)

    def test_the_patient_is_told_when_the_agent_fails(self) -> None:
        ((_, text),) = self.whatsapp.deliver(upsert(jid(MARINA), "pane"))
        self.assertIn("tive um problema", text)

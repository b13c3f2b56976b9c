"""The nodes around the model, which are the same for every provider."""

from cases import MARINA, OTAVIO, Case
from loopback import Refused


class Nodes(Case):
    def test_the_model_may_leave_out_optional_arguments(self) -> None:
        self.offered_slot()
        # Unless it is told otherwise, the Responses API makes the model fill in every argument.
        self.assertEqual({tool["strict"] for tool in self.clinic.model.tools}, {False})

    def test_each_sender_has_a_memory_of_their_own(self) -> None:
        slot = self.offered_slot()
        self.clinic.channel(OTAVIO, "consultar_horarios", **self.search())
        self.assertEqual(self.clinic.model.heard("user"), ["Quero consultar_horarios"])
        self.book(slot, MARINA)
        self.assertEqual(self.clinic.model.heard("user"), ["Quero consultar_horarios", "Quero agendar"])
        self.assertIn(slot["startAt"], self.clinic.model.heard("tool")[0])

    def test_a_batch_a_group_or_no_sender_never_reaches_the_model(self) -> None:
        for senders in [[MARINA, OTAVIO], ["120363000000000001@g.us"], [""]]:
            with self.subTest(senders), self.assertRaisesRegex(Refused, "500"):
                self.clinic.channel(senders, "consultar_horarios", **self.search())
            self.assertEqual(self.clinic.model.messages, [])

    def test_a_session_that_is_easy_to_guess_or_names_nobody_never_reaches_the_model(self) -> None:
        for session in ["1", f"canal:{MARINA}", "-".join(["undefined"] * 4)]:
            with self.subTest(session), self.assertRaisesRegex(Refused, "500"):
                self.clinic.public_chat({"sessionId": session}, "consultar_agendamentos", patientPhone=MARINA)
            self.assertEqual(self.clinic.model.messages, [])

"""Runs the scenarios that each kind of clinic allows."""

from typing import Any, ClassVar

import agent
import booking
import cases
import first_import
import reception
import reminders
import reminders_alone
import self_service
import whatsapp

PRACTICE = """
# The tests run on holidays too.
agenda.national_holidays = false
professional = [{ name = "Dra. Flora Ensaio", user_id = 31 }, { name = "Dr. Gil Ensaio", user_id = 32 }]
service = [{ name = "Avaliação", minutes = 30, instructions = "Chegue cedo." }, { name = "Limpeza", minutes = 60 }]
"""
NEWCOMER = "5531943210055"


class Agent(cases.Zpro, agent.Nodes):
    pass


class Zpro(cases.Zpro, booking.Booking, booking.SecondBooking, self_service.SelfService, whatsapp.Conversation):
    pass


class Klingo(cases.Klingo, booking.Booking, self_service.SelfService, whatsapp.Conversation):
    pass


class Google(cases.Google, whatsapp.Conversation, self_service.ChangeOfMind):
    pass


class Feegow(cases.Feegow, whatsapp.Conversation, self_service.ChangeOfMind):
    pass


class Clinicall(cases.Clinicall, booking.Booking, booking.SecondBooking):
    profile = ""


class ZproPractice(cases.Zpro, booking.SecondBooking, self_service.ChangeOfMind, reminders.Round):
    settings: ClassVar = cases.Zpro.settings | {"REMINDERS": "on"}
    search_terms: ClassVar = {"service": "avaliação", "professional": "Gil"}
    profile, day_list_route = PRACTICE, "list"

    def book_at_the_desk(self, slot: Any, patient: str) -> None:
        entry = {"startAt": slot["startAt"], "endAt": slot["endAt"], "title": "Avaliação - Dr. Gil Ensaio"}
        person = {"contactName": reminders.PATIENTS[patient], "contactPhone": patient}
        self.clinic.control("POST", "staff/add_many", {"rows": [entry | person]})

    def test_a_service_is_booked_with_its_professional_and_its_instructions_reach_the_patient(self) -> None:
        services = self.clinic.channel(cases.MARINA, "consultar_catalogo", kind="servicos")["items"]
        self.assertEqual([(item["name"], item["minutes"]) for item in services], [("Avaliação", 30), ("Limpeza", 60)])
        arguments = self.booking(self.offered_slot(), cases.MARINA)
        booked = self.clinic.channel(cases.MARINA, "agendar", **arguments)["appointment"]
        self.assertEqual((booked["professional"], booked["instructions"]), ("Dr. Gil Ensaio", "Chegue cedo."))
        _, ((_, text),) = self.outbox().run()
        self.assertIn("Profissional: Dr. Gil Ensaio\nPreparo: Chegue cedo.", text)

    def test_a_patient_whose_professional_falls_ill_is_asked_to_choose_another_time(self) -> None:
        slot = self.slots_of_one_day()[0]
        self.book_at_the_desk(slot, cases.MARINA)
        outbox, day = self.outbox(), slot["startAt"][:10]
        self.assertEqual(len(outbox.run()[1]), 1)
        leave = {"startAt": f"{day}T07:00:00-03:00", "endAt": f"{day}T19:00:00-03:00", "title": "Dr. Gil Ensaio doente"}
        self.clinic.control("POST", "staff/add_many", {"rows": [leave]})
        _, ((phone, text),) = outbox.run()
        self.assertEqual(phone, cases.MARINA)
        self.assertRegex(text, f"não poderemos atender Marina .*{slot['when']}")
        self.assertEqual(outbox.run(), ("success", []))
        refused = self.clinic.channel(cases.MARINA, "confirmar", appointmentId=self.reply(cases.MARINA, "sim"))
        self.assertEqual(refused["error"]["code"], "CLINIC_CLOSED")


class KlingoWithEverything(cases.Klingo, booking.SecondBooking, self_service.ChangeOfMind, reminders.Round):
    settings: ClassVar = cases.Klingo.settings | {"REMINDERS": "on", "KLINGO_NEW_PATIENTS": "on"}
    profile, day_list_route = "klingo.self_pay_plan = 1", "day_list"

    def book_at_the_desk(self, slot: Any, patient: str) -> None:
        (chart,) = [chart for chart, phone in self.phones().items() if phone == patient]
        self.clinic.control("POST", "staff/add", {"patientId": chart, "slotId": slot["slotId"]})

    def test_a_new_patient_is_registered_once_and_booked(self) -> None:
        slot = self.offered_slot()
        person = {"patientName": "Lívia Simulada Prates", "patientBirthDate": "21/04/1993"}
        refused = self.clinic.channel(NEWCOMER, "agendar", **self.place(slot), **person)
        self.assertEqual(refused["error"]["code"], "PATIENT_NOT_FOUND")

        registration = person | {"patientSex": "F", "patientDocument": "738.204.516-17"}
        for duplicate in [False, True]:
            self.assertEqual(self.clinic.channel(NEWCOMER, "cadastrar", **registration)["duplicate"], duplicate)
        self.assertTrue(self.clinic.channel(NEWCOMER, "agendar", **self.place(slot), **person)["success"])
        agenda = self.clinic.control("GET", "agenda")
        (registered,), (voucher,) = agenda["preRegistrations"], agenda["vouchers"]
        self.assertEqual((voucher["account"], voucher["slotId"]), (str(registered["id"]), slot["slotId"]))

    def test_a_kind_of_visit_is_found_and_priced(self) -> None:
        ask, general = self.clinic.channel, {"specialty": "clínica médica"}
        kinds = ask(cases.MARINA, "consultar_catalogo", kind="consultas", query="retorno", **general)["items"]
        slot = ask(cases.MARINA, "consultar_horarios", **self.search() | general, visit=kinds[0]["visit"])["slots"][0]
        (item,) = ask(cases.MARINA, "consultar_catalogo", kind="preco", specialtyId=slot["specialtyId"])["items"]
        self.assertEqual(item["price"], "R$ 90,00")


class Reception(cases.Zpro, reception.Handover):
    settings: ClassVar = cases.Zpro.settings | {"RECEPTION": "on"}


class NoticesWorkflow(reception.Workflow):
    pass


class RemindersWorkflow(reminders_alone.Workflow):
    pass


class WhatsAppWorkflow(whatsapp.Channel):
    pass


class Init(first_import.FromInit):
    pass

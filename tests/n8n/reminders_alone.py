"""The reminders workflow, with a stand-in for the day's list."""

import json
import re
import unittest
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from evolution import METAS_ERROR, echo_id, shared_whatsapp, start_whatsapp
from loopback import ROOT, Received, answering, wait_until
from outbox import Outbox, outbox_of
from workflows import example, nodes_of, set_clock, set_constant

WHEN = "segunda-feira, 04/01/2044 às 14:00"


def entry(key: str, **more: object) -> dict[str, object]:
    return {"key": key, "phone": key, "when": WHEN, "confirmed": False} | more


class Workflow(unittest.TestCase):
    def setUp(self) -> None:
        self.asked: list[str] = []
        self.closed: list[date] = []
        self.first_day: dict[str, object] = {}
        self.url = self.enterContext(answering(self.day_list))
        self.whatsapp = shared_whatsapp()
        self.addCleanup(self.whatsapp.failures.clear)

    def day_list(self, request: Received) -> tuple[int, object]:
        (day,) = parse_qs(urlsplit(request.path).query)["date"]
        self.asked.append(day)
        empty = {"success": True, "date": day, "reminders": []}
        closed = {"closed": True} if date.fromisoformat(day) in self.closed else {}
        # Before a weekend several days are asked for, and an appointment is on only one.
        return 200, empty | closed | (self.first_day if day == self.asked[0] else {})

    def outbox(self) -> Outbox:
        return outbox_of("lembretes", self.whatsapp, self.url, "unused")

    def assert_run(self, outbox: Outbox, status: str, phones: list[str]) -> None:
        ended, sent = outbox.run()
        self.assertEqual((ended, [phone for phone, _ in sent]), (status, phones))

    def test_a_run_covers_the_days_up_to_the_next_working_day(self) -> None:
        thursday, friday = date(2044, 3, 10), date(2044, 3, 11)
        cases: list[tuple[date, list[int], int]] = [
            (thursday, [], 1),
            (friday, [], 3),
            (thursday, [1], 4),
            (friday, [3, 4], 5),
            (friday, list(range(30)), 7),
        ]
        for today, closed, days in cases:
            outbox, self.asked, self.closed = self.outbox(), [], [today + timedelta(days=ahead) for ahead in closed]
            # Late in the evening, when it is already tomorrow in UTC.
            set_clock(outbox.node("httpRequest"), f"{today}T23:30-03:00")
            self.assert_run(outbox, "success", [])
            self.assertEqual(self.asked, [str(today + timedelta(days=ahead + 1)) for ahead in range(days)])

    def test_an_answer_that_is_not_the_list_stops_the_run(self) -> None:
        self.first_day = {"reminders": None}
        self.assert_run(self.outbox(), "error", [])

    def test_an_error_that_comes_with_status_201_is_not_marked_as_sent(self) -> None:
        self.first_day = {"reminders": [entry("a"), entry("b"), entry("c")]}
        self.whatsapp.failures["b"] = METAS_ERROR
        outbox = self.outbox()
        self.assert_run(outbox, "error", ["a", "c"])
        self.whatsapp.failures.clear()
        self.assert_run(outbox, "success", ["b"])

    def test_a_clash_is_told_once_even_to_a_patient_who_was_reminded_and_confirmed(self) -> None:
        self.first_day = {"reminders": [entry("a")]}
        outbox = self.outbox()
        self.assert_run(outbox, "success", ["a"])
        self.first_day = {"clashes": [entry("a", confirmed=True, reason="away")]}
        _, ((_, text),) = outbox.run()
        self.assertIn("escolher outro horário", text)
        self.assert_run(outbox, "success", [])

    def test_marks_are_dropped_after_two_weeks(self) -> None:
        self.first_day = {"reminders": [entry("a")]}
        outbox = self.outbox()
        self.assert_run(outbox, "success", ["a"])
        sweep = nodes_of(outbox.workflow)["Apagar as antigas"]
        original = sweep["parameters"]
        # The sweep ends a run, so the next run shows what it dropped.
        for days, phones in [(13, []), (15, ["a"])]:
            sweep["parameters"] = original
            set_clock(sweep, (datetime.now(UTC) + timedelta(days=days)).isoformat())
            outbox.save_edits()
            self.assert_run(outbox, "success", [])
            self.assert_run(outbox, "success", phones)

    def test_the_parameters_fill_the_documented_templates_within_metas_limits(self) -> None:
        channel = example("whatsapp")
        nodes_of(channel)["Evolution"]["parameters"]["bodyParameters"]["parameters"][1]["value"] = (
            "={{ JSON.stringify($json) }}"
        )
        self.whatsapp = self.enterContext(start_whatsapp(self.whatsapp.n8n, echo_id(), channel))
        longest = entry("a", patientFirstName="N" * 200, professional="P" * 100, instructions="Jejum.\n\t     " * 300)
        self.first_day = {"reminders": [longest, entry("b")], "clashes": [longest]}
        outbox = self.outbox()
        set_constant(nodes_of(outbox.workflow)["Mensagens"], "CLINICA", "C" * 200)
        templates = dict(
            re.findall(r"^\| `(\w+)` \| `(.*\{\{1}}.*?)` \|", (ROOT / "docs/reminders.md").read_text(), re.MULTILINE)
        )
        messages = [json.loads(text) for _, text in outbox.run()[1]]
        self.assertEqual([message["modelo"] for message in messages], ["imprevisto", "lembrete", "lembrete"])
        for message in messages:
            body = templates[message["modelo"]]
            self.assertEqual(body.count("{{"), len(message["parametros"]))
            for number, parameter in enumerate(message["parametros"], 1):
                self.assertRegex(parameter, r"^\S+( \S+)*$")
                body = body.replace(f"{{{{{number}}}}}", parameter)
            self.assertIn(WHEN, body)
            self.assertLessEqual(len(body), 1024)

    def test_the_schedule_sends_once_however_often_it_fires(self) -> None:
        self.first_day = {"reminders": [entry("a")]}
        outbox, n8n, before = self.outbox(), self.whatsapp.n8n, len(self.whatsapp.sent)
        outbox.node("scheduleTrigger")["parameters"]["rule"]["interval"][0]["expression"] = "*/10 * * * * *"
        workflow_id = n8n.publish(outbox.workflow)
        self.addCleanup(n8n.rest, f"workflows/{workflow_id}/deactivate", {})
        wait_until(lambda: n8n.runs(workflow_id, "success") >= 2, "the schedule has fired twice")
        self.assertEqual([phone for phone, _ in self.whatsapp.sent[before:]], ["a"])

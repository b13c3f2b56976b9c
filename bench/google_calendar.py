"""What a search and a booking ask of a busy Google Calendar, with a warm token and full pages."""

from collections.abc import Iterator

from busy import A_DAY, PATIENT, Practice
from clinic import Clinic
from report import table, verdict
from served import serving

DELAY_MS = 300


def rows(professionals: list[str]) -> Iterator[list[str]]:
    own = {name: f"{name.split()[-1].lower()}@example.com" for name in professionals}
    profile = '[agenda]\nhours = "seg-sex 08:00-20:00"\n'
    profile += "".join(f'[[professional]]\nname = "{name}"\ncalendar = "{address}"\n' for name, address in own.items())
    with Clinic("google") as clinic:
        calendars = [clinic.settings["GOOGLE_CALENDAR_ID"], *own.values()]
        clinic.control("POST", "switches", {"calendars": dict.fromkeys(calendars, "writer"), "replyDelayMs": DELAY_MS})
        clinic.control("POST", "staff/fill_busy", {"perDay": A_DAY})
        with serving(clinic, profile=profile) as served:
            busy = Practice(clinic, served)
            # The first call also fetches the token.
            busy.search(6)
            slots, searching = busy.search(6)
            chosen = {"professional": professionals[0]} if professionals else {}
            booking = busy.measure("agendar", slots[0] | PATIENT | chosen)[1]
    count = len(calendars)
    for call, cost, most in [("A search for 6 slots", searching, count), ("`agendar`", booking, 4 * count + 1)]:
        yield [str(count), call, *cost.cells(), str(most), verdict(cost.requests <= most)]


def run() -> None:
    heading = ["Calendars", "Call", f"Time, at {DELAY_MS} ms a request", "Requests", "At most", "Result"]
    table("Google Calendar", heading, [*rows([]), *rows(["Dra. Iris Vale", "Dr. Noel Brito"])])

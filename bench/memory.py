"""Each function's cold start and peak memory in ordinary work on every provider, beside the Python peer's memory."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from canned import MONDAY, PHONE, numbered_booking
from clinic import Clinic
from messages import Json, expect
from report import going_on, table, verdict
from stack import FUNCTIONS, Stack

COLD_STARTS = 5
ROUNDS = 100
TARGET = 0.35
MARINA = "5511976540011"
NEW_PATIENT = {
    "patientName": "Lívia Simulada Prates",
    "patientBirthDate": "1993-04-21",
    "patientSex": "F",
    "patientDocument": "73820451617",
}


def remind_move_and_cancel(stack: Stack, booked: Json, move: Json, phone: str) -> None:
    named = {"appointmentId": booked["appointment"]["id"]}
    expect(stack.succeed("consultar_agendamentos", {}, phone)["appointments"], "the booking is listed")
    expect(len(stack.reminders(MONDAY)) == 1, "the booking is reminded")
    stack.succeed("confirmar", named, phone)
    moved = stack.succeed("remarcar", named | move, phone)
    stack.succeed("cancelar", {"appointmentId": moved["appointment"]["id"]}, phone)


def calendar_round(stack: Stack, _: Clinic) -> None:
    stack.succeed("consultar_horarios", {"date": str(MONDAY)}, PHONE)
    booked = stack.succeed("agendar", {"startAt": f"{MONDAY}T09:00", "patient": {"name": "Iara Medida Lemos"}}, PHONE)
    remind_move_and_cancel(stack, booked, {"startAt": f"{MONDAY}T10:00"}, PHONE)


def reception_round(stack: Stack, clinic: Clinic) -> None:
    calendar_round(stack, clinic)
    item = stack.succeed("encaminhar", {"reason": "atraso", "summary": "Vai atrasar 15 minutos."}, PHONE)["reference"]
    expect(stack.ask_as_staff("recepcao", "GET", "/inbox")["items"], "the handover is listed")
    stack.ask_as_staff("recepcao", "POST", f"/inbox/{item}/close")
    expect(stack.ask_as_staff("recepcao", "GET", "/report")["totals"]["booked"], "the booking is counted")


def cardiology_slots(stack: Stack) -> list[Json]:
    return list(stack.succeed("consultar_horarios", {"specialty": "Cardiologia", "date": str(MONDAY)}, MARINA)["slots"])


def chart_round(stack: Stack, _: Clinic) -> None:
    stack.succeed("cadastrar", NEW_PATIENT, "5531943210055")
    first, *others = cardiology_slots(stack)
    later = next(slot for slot in others if slot["professional"] == first["professional"])
    remind_move_and_cancel(stack, stack.succeed("agendar", first, MARINA), later, MARINA)


def clinicall_round(stack: Stack, clinic: Clinic) -> None:
    booked = stack.succeed("agendar", cardiology_slots(stack)[0] | {"patientName": "Marina Simulada Tavares"}, MARINA)
    clinic.control("POST", "staff/free", {"id": int(booked["appointment"]["id"])})


@dataclass
class Work:
    provider: str
    round: Callable[[Stack, Clinic], None]
    settings: dict[str, str] = field(default_factory=dict)
    profile: str = ""

    def measure(self, rounds: int) -> dict[str, tuple[float, float]]:
        """Each function's cold start and peak memory."""
        with (
            Clinic(self.provider) as clinic,
            Stack(clinic.relay, clinic.settings | self.settings, profile=self.profile) as stack,
        ):
            for _ in range(rounds):
                self.round(stack, clinic)
            return {name: (each.cold_start_ms, each.child.peak_mb()) for name, each in stack.instances.items()}


REMINDERS = {"REMINDERS": "on"}
HOURS = '[agenda]\nhours = "seg-sex 08:00-18:00"\n'
WORK = [
    Work("zpro", reception_round, REMINDERS | {"RECEPTION": "on"}, HOURS),
    Work("google", calendar_round, REMINDERS, HOURS),
    Work("klingo", chart_round, REMINDERS | {"KLINGO_NEW_PATIENTS": "on"}),
    Work("feegow", chart_round, REMINDERS | {"FEEGOW_NEW_PATIENTS": "on"}),
    Work("clinicall", clinicall_round, {"SELF_SERVICE": "off"}),
]


def peers_peak_mb() -> float:
    with Clinic("zpro") as clinic, Stack(clinic.relay, clinic.settings) as stack:
        for number in range(ROUNDS):
            stack.succeed("agendar", numbered_booking(number), PHONE, "peer")
        return stack.instance("peer").child.peak_mb()


def run() -> None:
    starts: dict[str, float] = defaultdict(float)
    peaks: dict[str, float] = defaultdict(float)
    for work in WORK:
        with going_on(f"memory on {work.provider}"):
            runs = [work.measure(rounds) for rounds in [ROUNDS] + [1] * (COLD_STARTS - 1)]
            for name, (_, peak) in runs[0].items():
                starts[name] = max(starts[name], median(run[name][0] for run in runs))
                peaks[name] = max(peaks[name], peak)
    peer = peers_peak_mb()

    def row(name: str) -> list[str]:
        # The router's first call includes that of another function.
        start = "" if name == "router" else f"{starts[name]:.0f} ms"
        peak = peaks[name]
        return [f"`{name}`", start, f"{peak:.1f} MB", f"{peak / peer:.1%}", verdict(peak <= TARGET * peer)]

    heading = ["Function", "Cold start to its answer", "Peak", f"Of the peer's {peer:.1f} MB", f"At most {TARGET:.0%}"]
    table("Each function", heading, map(row, sorted(peaks)))
    print(f"\nMedians of {COLD_STARTS} starts; peaks after {ROUNDS} rounds of every tool; on the costliest provider.")
    expect(set(peaks) == set(FUNCTIONS), f"not measured: {set(FUNCTIONS) - set(peaks)}")

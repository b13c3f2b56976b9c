"""One patient's dealings with a clinic, as an impatient agent carries them out, and what the agent was told."""

import asyncio
import random
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta

from client import Client
from messages import Json, code

TRIES = 100
PAUSE_SECONDS = 0.4
TODAY = datetime.now(UTC).date()


@dataclass
class Story:
    """`first` is the time that is booked and `second` the one moved to, each as the provider's agenda writes it."""

    name: str
    phone: str
    day: date
    first: str
    second: str
    identity: Json
    chance: random.Random
    # Whether `consultar_agendamentos` reaches this far ahead.
    listed: bool = True
    # The appointment id of each success, by tool.
    told: dict[str, set[str]] = field(default_factory=dict)
    complaints: list[str] = field(default_factory=list)

    def time(self, which: str) -> Json:
        return {"slotId": which, "specialtyId": "6101"} if "|" in which else {"startAt": which}


def zpro_story(number: int) -> Story:
    """Two patients share a day and its four times, so with opening hours they compete."""
    chance = random.Random(number)
    listed = number % 50 == 0
    day = TODAY + timedelta(2 + number // 50 % 170 if listed else 250 + number // 2)
    first, second = (f"{day}T{hour}:00:00.000Z" for hour in chance.sample(range(12, 16), 2))
    name = f"Paciente Inventado {number}"
    return Story(name, f"55319{80_000_000 + number}", day, first, second, {"patient": {"name": name}}, chance, listed)


def klingo_story(number: int, patients: list[Json]) -> Story:
    """The simulator has five patients, so a story is told apart by its day."""
    monday = TODAY + timedelta(14 - TODAY.weekday())
    day, patient = monday + timedelta(weeks=number // 5, days=number % 5), patients[number % len(patients)]
    first, second = (f"{day}|311|20|1|{time}" for time in ("08:00", "15:00"))
    identity = {"patientBirthDate": patient["birthDate"]}
    return Story(str(patient["id"]), f"55{patient['phone']}", day, first, second, identity, random.Random(number))


async def insist(client: Client, story: Story, tool: str, arguments: Json) -> str | None:
    """Repeats a write, at times thrice at once, until it has an appointment id or a final refusal."""
    for _ in range(TRIES):
        copies = range(story.chance.choice([1, 1, 3]))
        results = await asyncio.gather(*(client.call(tool, story.identity | arguments, story.phone) for _ in copies))
        ids = {result["appointment"].get("id") for result in results if result["success"]}
        if ids:
            story.told.setdefault(tool, set()).update(ids - {None})
        if known := ids - {None}:
            return str(known.pop())
        if all(code(result) == "SLOT_TAKEN" for result in results):
            return None
        await asyncio.sleep(PAUSE_SECONDS)
    story.complaints.append(f"{tool} never came to an end: {results}")
    return None


async def write(client: Client, story: Story, tool: str, arguments: Json) -> str | None:
    appointment = await insist(client, story, tool, arguments)
    if appointment and story.chance.random() < 0.3:
        await insist(client, story, tool, arguments)
    return appointment


async def play(client: Client, story: Story) -> None:
    search = {"specialty": "cardiologia", "startDate": str(story.day), "endDate": str(story.day)}
    await client.call("consultar_horarios", search, story.phone)
    appointment = await write(client, story, "agendar", story.time(story.first))
    if not appointment:
        return
    listing = await client.call("consultar_agendamentos", story.identity, story.phone)
    if listing["success"] and (appointment in [item["id"] for item in listing["appointments"]]) != story.listed:
        story.complaints.append(f"the list is wrong about {appointment}")
    # Stories end at different steps, so that the final agenda shows the effect of each.
    if story.chance.random() < 0.5:
        moved = await write(client, story, "remarcar", {"appointmentId": appointment} | story.time(story.second))
        appointment = moved or appointment
    if story.chance.random() < 0.8:
        await write(client, story, "cancelar", {"appointmentId": appointment})

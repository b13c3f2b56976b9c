"""Compares what each agent was told with the simulated clinic's own agenda, cancelled entries included."""

from collections import Counter, defaultdict
from typing import NamedTuple

from messages import Json
from stories import Story


class Entry(NamedTuple):
    id: str
    patient: str
    time: str
    cancelled: bool


class Findings(NamedTuple):
    duplicates: list[str]
    false_answers: list[str]


def promised(story: Story, moves_make_an_entry: bool) -> list[Entry]:
    """Two different ids for one write make a promise that no agenda keeps."""
    booked, moved, cancelled = ("+".join(story.told.get(tool, ())) for tool in ("agendar", "remarcar", "cancelar"))
    if "agendar" not in story.told:
        return []
    if "remarcar" not in story.told:
        return [Entry(booked, story.name, story.first, cancelled == booked)]
    left_behind = [Entry(booked, story.name, story.first, True)] if moves_make_an_entry else []
    return [*left_behind, Entry(moved, story.name, story.second, cancelled == moved)]


def audit(stories: list[Story], agenda: Json, single_agenda: bool) -> Findings:
    is_klingo = "vouchers" in agenda
    by_story = defaultdict(list)
    for row in agenda.get("appointments", []):
        entry = Entry(str(row["id"]), row["contactName"], row["startAt"], row["status"] == "cancelled")
        by_story[entry.patient].append(entry)
    for row in agenda.get("vouchers", []):
        entry = Entry(str(row["id"]), str(row["patientId"]), row["slotId"], row["cancelled"])
        by_story[entry.time.split("|")[0]].append(entry)

    standing = Counter(entry.time for entries in by_story.values() for entry in entries if not entry.cancelled)
    shared = [f"{count} patients at {time}" for time, count in standing.items() if count > 1 and single_agenda]
    findings = Findings(shared, [])
    for story in stories:
        found, expected = by_story.pop(str(story.day) if is_klingo else story.name, []), promised(story, is_klingo)
        if found != expected:
            kind = findings.duplicates if len(found) > max(1, len(expected)) else findings.false_answers
            kind.append(f"told {story.told}, so expected {expected}, but found {found}")
        findings.false_answers.extend(story.complaints)
    findings.duplicates.extend(f"nobody asked for {entries}" for entries in by_story.values())
    return findings

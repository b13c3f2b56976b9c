"""Many mixed calls at once against faulty providers: no duplicate, no false answer, no panic."""

import asyncio
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator

from audit import audit
from client import Client
from messages import Json
from report import table, verdict
from served import Served
from stories import Story, klingo_story, play, zpro_story

IN_FLIGHT = 64
# More than there are calls in flight, since a story pauses after a failure.
OPEN_STORIES = 256
LONGEST_RUN_SECONDS = 600
SETTINGS = {"UPSTREAM_TIMEOUT_MS": "1000", "SETTLE_SECONDS": "3"}
CLINICS = [
    ("Z-PRO", "zpro", {}, 35_000),
    ("Z-PRO with hours", "zpro", {"ZPRO_OPENING_HOURS": "seg-dom 08:00-18:00"}, 35_000),
    ("Klingo", "klingo", {}, 30_000),
]

FAULT_EVERY = 20
READ_FAULTS: list[Json] = [{"drop": True}, {"status": 502}, {"status": 200, "body": "<html>"}, {"replyDelayMs": 1200}]
WRITE_FAULTS: list[Json] = [
    {"drop": True},
    {"drop": True, "commit": True},
    {"status": 429},
    {"status": 500},
    {"status": 504, "commit": True},
    {"status": 504, "commit": True, "writeDelayMs": 800},
    {"status": 200, "body": "ok", "commit": True},
    {"replyDelayMs": 1200},
]
ROUTES = {
    "zpro": {"list": READ_FAULTS, "show": READ_FAULTS, "create": WRITE_FAULTS, "update": WRITE_FAULTS},
    "klingo": dict.fromkeys(["identify", "slots", "vouchers", "hold"], READ_FAULTS)
    | dict.fromkeys(["book", "cancel"], WRITE_FAULTS),
}


async def rotate_faults(served: Served, provider: str) -> None:
    chance = random.Random(0)
    while True:
        for route, faults in ROUTES[provider].items():
            fault = chance.choice(faults) | {"every": FAULT_EVERY}
            await asyncio.to_thread(served.control, "POST", f"faults/{route}", fault)
        await asyncio.sleep(0.5)


async def drive(served: Served, provider: str, calls: int) -> tuple[Client, list[Story], list[float]]:
    """Also returns the server's resident memory at each fifth of the calls."""
    client, played, memory = Client(served.url, IN_FLIGHT), [], [served.server.resident_mb()]
    patients = served.clinic["patients"]
    script: Iterator[Story] = (klingo_story(n, patients) if patients else zpro_story(n) for n in itertools.count())

    async def agent() -> None:
        while client.tools.total() < calls:
            played.append(story := next(script))
            await play(client, story)
            if len(memory) <= min(5, client.tools.total() * 5 // calls):
                memory.append(served.server.resident_mb())

    async with asyncio.timeout(LONGEST_RUN_SECONDS), asyncio.TaskGroup() as tasks:
        faults = tasks.create_task(rotate_faults(served, provider))
        await asyncio.gather(*(agent() for _ in range(OPEN_STORIES)))
        faults.cancel()
    client.close()
    return client, played, memory


def run() -> bool:
    rows, passed = [], True
    tools: Counter[str] = Counter()
    answers: Counter[str] = Counter()
    for title, provider, settings, calls in CLINICS:
        with Served(provider, SETTINGS | settings) as served:
            started = time.perf_counter()
            client, stories, memory = asyncio.run(drive(served, provider, calls))
            elapsed = time.perf_counter() - started
            # A late write may still be on its way.
            time.sleep(1)
            findings = audit(stories, served.control("GET", "agenda"), single_agenda=title != "Z-PRO")
            faults = [len(findings.duplicates), len(findings.false_answers), served.errors_logged()]
        for finding in findings.duplicates[:5] + findings.false_answers[:5]:
            print(f"{title}: {finding}", file=sys.stderr)
        passed &= not any(faults)
        tools += client.tools
        answers += client.answers
        resident = ", ".join(f"{megabytes:.0f}" for megabytes in memory)
        rows.append(
            [title, f"{client.tools.total():,}", f"{elapsed:.0f} s", *faults, resident, verdict(not any(faults))]
        )
    heading = ["Clinic", "Calls", "Time", "Duplicates", "False answers", "Panics", "MB at each fifth", "Result"]
    table(f"Mixed calls, {IN_FLIGHT} at a time", heading, rows)
    for name, counts in [("Tools", tools), ("Answers", answers)]:
        print(f"\n{name}: {', '.join(f'{count:,} {key}' for key, count in counts.most_common())}.")
    return passed

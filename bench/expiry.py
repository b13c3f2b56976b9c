"""Memory must not grow with expired records. The server's clock is moved by libfaketime."""

import asyncio
import os
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from canned import PHONE
from client import Client
from messages import expect
from report import table, verdict
from served import Served

ROUNDS = 8
BOOKINGS = 4000
# A record expires 7 days after its appointment, which here is a day ahead.
JUMP_DAYS = 10
ALLOWED_GROWTH = 1.15


async def book_round(served: Served, number: int, days_ahead: int) -> None:
    client = Client(served.url, 64)
    start = (datetime.now(UTC) + timedelta(days_ahead + 1)).isoformat()
    patients = ({"name": f"Paciente Inventado {number} {serial}"} for serial in range(BOOKINGS))
    await asyncio.gather(*(client.call("agendar", {"startAt": start, "patient": one}, PHONE) for one in patients))
    client.close()
    expect(client.answers == {"OK": BOOKINGS}, client.answers)


def resident_after_each_round(jump_days: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        clock, next_clock = Path(folder, "clock"), Path(folder, "next")
        clock.write_text("+0d")
        faketime = {
            "LD_PRELOAD": os.environ["LIBFAKETIME"],
            "FAKETIME_TIMESTAMP_FILE": str(clock),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        with Served("zpro", faketime) as served:
            memory = []
            for number in range(ROUNDS):
                next_clock.write_text(f"+{number * jump_days}d")
                next_clock.replace(clock)
                asyncio.run(book_round(served, number, number * jump_days))
                memory.append(served.server.resident_mb())
            expect(served.errors_logged() == 0, "the server logged an error")
            return memory


def run() -> bool:
    expiring, kept = resident_after_each_round(JUMP_DAYS), resident_after_each_round(0)
    # The run that keeps its records shows that growth would have been seen.
    passed = expiring[-1] <= ALLOWED_GROWTH * expiring[1] and kept[-1] > ALLOWED_GROWTH * kept[1]
    rows = [
        [f"Moves {JUMP_DAYS} days a round", ", ".join(f"{mb:.0f}" for mb in expiring), verdict(passed)],
        ["Is left alone, so nothing expires", ", ".join(f"{mb:.0f}" for mb in kept), "control"],
    ]
    table("Expired records", ["The clock", f"MB after each round of {BOOKINGS:,} bookings", "Result"], rows)
    return passed

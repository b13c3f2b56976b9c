"""What `bench/run` runs, once everything is built."""

import os
import re
import sys
import time
from pathlib import Path

import busy
import clinics
import cold
import crowds
import dense
import google_calendar
import guards
import memory
import reception
import report
import scaling
import warm

PARTS = {
    "cold": cold.run,
    "memory": memory.run,
    "warm": warm.run,
    "busy": busy.run,
    "google": google_calendar.run,
    "crowds": crowds.run,
    "clinics": clinics.run,
    "reception": reception.run,
    "scaling": scaling.run,
    "dense": dense.run,
    "guards": guards.run,
}


def main() -> None:
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= set(PARTS):
        print(f"Choose among: {', '.join(PARTS)}", file=sys.stderr)
        sys.exit(2)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    print(f"{processor}, {os.cpu_count()} cores; load average {os.getloadavg()[0]:.1f} at the start.")
    for name in chosen:
        started = time.perf_counter()
        with report.going_on(name):
            PARTS[name]()
        print(f"{name} took {time.perf_counter() - started:.0f} s", file=sys.stderr)
    if report.failures:
        sys.exit(f"Not measured: {', '.join(report.failures)}")


if __name__ == "__main__":
    main()

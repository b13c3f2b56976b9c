"""Markdown output, and the command line that both programs share."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def table(title: str, heading: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def run_chosen(parts: Mapping[str, Callable[[], Result]]) -> list[Result]:
    chosen = sys.argv[1:] or list(parts)
    if not set(chosen) <= set(parts):
        print(f"Choose among: {', '.join(parts)}", file=sys.stderr)
        sys.exit(2)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else os.uname().machine
    print(f"{processor}, {os.cpu_count()} cores; load average {os.getloadavg()[0]:.1f} at the start.")
    return [parts[name]() for name in chosen]

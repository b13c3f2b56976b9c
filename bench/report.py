"""Markdown output."""

import contextlib
import traceback
from collections.abc import Iterable, Iterator

failures: list[str] = []


@contextlib.contextmanager
def going_on(what: str) -> Iterator[None]:
    """A measurement that fails is reported, and stops no other."""
    try:
        yield
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        failures.append(what)


def rows_of(what: str, rows: Iterable[list[str]]) -> list[list[str]]:
    """As many as could be measured."""
    measured: list[list[str]] = []
    with going_on(what):
        measured.extend(rows)
    return measured


def table(title: str, heading: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"

"""Cold starts, beside the Python peer."""

import json
import subprocess
import time
from collections import defaultdict
from statistics import median, quantiles

import canned
from certificates import certificates
from messages import LIST_TOOLS, expect, gateway_event, tool_call, tool_result
from report import table, verdict
from stack import PEER_PYTHON, Stack

ROUNDS = 21
BOOKING = tool_call("agendar", canned.ZPRO_BOOKING)


def cold_start_ms(entry: str, message: str) -> float:
    """From before the process is spawned until its answer has reached the Runtime API."""
    with Stack(canned.provider(), canned.ZPRO) as stack:
        instance, event = stack.instance(entry), gateway_event(message)
        # Its Runtime API is there before the clock starts, as the entry's is.
        stack.instance("zpro-agendar")
        started = time.perf_counter()
        response = instance.invoke(event)
        elapsed = time.perf_counter() - started
    body = json.loads(response)["body"]
    if message == LIST_TOOLS:
        expect("agendar" in [tool["name"] for tool in json.loads(body)["result"]["tools"]], body)
        expect(stack.calls == {"Secrets Manager": 1}, stack.calls)
    else:
        expect(tool_result(body)["success"], body)
        expect([stack.calls[name] for name in ("Secrets Manager", "provider")] == [3, 2], stack.calls)
    return elapsed * 1000


def spread(samples: list[float]) -> str:
    low, middle, high = quantiles(samples)
    return f"{middle:.1f} ms ({low:.1f} to {high:.1f})"


def run() -> None:
    measures = [("Cold start to `tools/list`", LIST_TOOLS, 32), ("Cold start to a booking", BOOKING, 17)]
    samples = defaultdict(list)
    # The first round only fills the page cache.
    for _ in range(1 + ROUNDS):
        for _, message, _ in measures:
            for entry in ("router", "peer"):
                samples[entry, message].append(cold_start_ms(entry, message))

    rows = []
    for title, message, target in measures:
        ours, theirs = samples["router", message][1:], samples["peer", message][1:]
        ratio = median(theirs) / median(ours)
        outcome = [f"{ratio:.1f} times faster", f"{target} times", verdict(ratio >= target)]
        rows.append([title, spread(ours), spread(theirs), *outcome])
    table("Cold start", ["Measure", "Ours", "Peer", "Ratio", "Target", "Result"], rows)
    python = subprocess.check_output([PEER_PYTHON, "--version"], text=True).strip()
    print(f"\nMedians and quartiles of {ROUNDS} starts; {certificates().roots} root certificates; peer on {python}.")

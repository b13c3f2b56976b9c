"""Cold starts and peak memory, beside the Python peer."""

import json
import subprocess
import time
from collections import defaultdict
from statistics import median, quantiles

import canned
from certificates import certificates
from messages import LIST_TOOLS, Json, expect, gateway_event, tool_call, tool_result
from report import table, verdict
from stack import FUNCTIONS, PEER_PYTHON, Stack

ROUNDS = 21
# Memory is read after these, so that it covers a warm instance too.
CALLS_FOR_MEMORY = 100
BOOKING = tool_call("agendar", canned.ZPRO_BOOKING)
WORK: dict[str, tuple[dict[str, str], str, Json]] = {
    "zpro-agendar": (canned.ZPRO, "agendar", canned.ZPRO_BOOKING),
    "klingo-agendar": (canned.KLINGO, "agendar", canned.KLINGO_BOOKING),
    "consultar": (canned.KLINGO, "consultar_horarios", canned.SEARCH),
    "cancelar": (canned.ZPRO, "cancelar", {"appointmentId": "7"}),
    "remarcar": (canned.ZPRO, "remarcar", {"appointmentId": "7", "startAt": "2099-03-03T09:00"}),
}


def cold_start_ms(entry: str, message: str) -> float:
    """From before the process is spawned until its answer has reached the Runtime API."""
    with Stack(canned.provider(), canned.ZPRO, [entry, "zpro-agendar"]) as stack:
        event = gateway_event(message)
        started = time.perf_counter()
        response = stack.functions[entry].invoke(event)
        elapsed = time.perf_counter() - started
    body = json.loads(response)["body"]
    if message == LIST_TOOLS:
        expect("agendar" in [tool["name"] for tool in json.loads(body)["result"]["tools"]], body)
        expect(stack.calls == {"GetSecretValue": 1}, stack.calls)
    else:
        expect(tool_result(body)["success"], body)
        expect([stack.calls[name] for name in ("GetSecretValue", "PutItem", "provider")] == [3, 2, 1], stack.calls)
    return elapsed * 1000


def peak_mb(name: str) -> float:
    settings, tool, arguments = WORK.get(name, WORK["zpro-agendar"])
    entry = "peer" if name == "peer" else "router"
    event = gateway_event(tool_call(tool, arguments), {"x-patient-phone": canned.PHONE})
    with Stack(canned.provider(), settings, ["peer", *FUNCTIONS]) as stack:
        for _ in range(CALLS_FOR_MEMORY):
            body = json.loads(stack.functions[entry].invoke(event))["body"]
            expect(tool_result(body)["success"], body)
        return stack.functions[name].child.peak_mb()


def spread(samples: list[float]) -> str:
    low, middle, high = quantiles(samples)
    return f"{middle:.1f} ms ({low:.1f} to {high:.1f})"


def run() -> None:
    measures = [("Cold start to `tools/list`", LIST_TOOLS, 20), ("Cold start to a booking", BOOKING, 8)]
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
    peer = peak_mb("peer")
    for name in FUNCTIONS:
        peak = peak_mb(name)
        outcome = [f"{peak / peer:.0%}", "40%", verdict(peak <= 0.4 * peer)]
        rows.append([f"Peak memory, `{name}`", f"{peak:.1f} MB", f"{peer:.1f} MB", *outcome])
    table("Cold start and memory", ["Measure", "Ours", "Peer", "Ratio", "Target", "Result"], rows)
    python = subprocess.check_output([PEER_PYTHON, "--version"], text=True).strip()
    print(f"\nMedians and quartiles of {ROUNDS} starts; {certificates().roots} root certificates; peer on {python}.")

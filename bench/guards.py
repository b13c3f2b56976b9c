"""Bad requests and bad provider replies, under a Lambda's memory: each must end quickly and clearly."""

import contextlib
import itertools
import json
import resource
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from urllib.parse import urlsplit

import canned
from child import LAMBDA_MB, MOST_FILES
from clinic import Clinic, connect
from messages import HEADERS, LIST_TOOLS, Json, code, gateway_event, tool_call, tool_result
from report import table, verdict
from served import Served, serving
from stack import Stack

NESTED = "[" * 30_000 + "]" * 30_000
NESTED_ARGUMENT = tool_call("agendar", {"patient": "?"}).replace('"?"', NESTED)
NESTED_IN_A_STRING = tool_call("agendar", {"patient": '{"a":' * 8_000})
# Just within the JSON parser's limit, so that it is parsed, copied and dropped.
NESTED_BUT_PARSED = tool_call("agendar", {"patient": "?"}).replace('"?"', "[" * 120 + "]" * 120)
NESTED_CASES = [
    ("An argument nested 30,000 deep", NESTED_ARGUMENT, "JSON-RPC -32700"),
    ("A `patient` string nested 8,000 deep", NESTED_IN_A_STRING, "VALIDATION_ERROR, unchanged"),
    ("An argument nested 120 deep", NESTED_BUT_PARSED, "VALIDATION_ERROR, unchanged"),
]
IDLERS = 1_200
PATIENTS = itertools.count()
FLOOD_SECONDS = 12
FLOOD_REQUESTS = 100_000
SECONDS_PER_SECRET_READ = 5

# A title, the action, the answer that it must get, and the seconds that it may take.
Case = tuple[str, Callable[[], str], str, float]


def describe_result(result: Json) -> str:
    if result["success"]:
        return "success, unmapped" if result.get("mappingPending") else "success"
    return f"{code(result)}, {result['error']['outcome']}"


def describe(status: int, body: str) -> str:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        return f"JSON-RPC {json.loads(body)['error']['code']}"
    return describe_result(tool_result(body)) if status == 200 else f"HTTP {status}"


def post(served: Served, body: bytes | Iterable[bytes], headers: dict[str, str] | None = None) -> str:
    with contextlib.closing(connect(served.url)) as connection:
        # The server answers and hangs up while we are still sending.
        with contextlib.suppress(ConnectionError):
            connection.request("POST", "/mcp", body, HEADERS | (headers or {}))
        response = connection.getresponse()
        return describe(response.status, response.read().decode())


def with_fault(clinic: Clinic, served: Served, route: str, fault: Json, tool: str) -> str:
    clinic.control("POST", f"faults/{route}", fault | {"times": 1})
    number = next(PATIENTS)
    return describe_result(served.call(tool, canned.numbered_booking(number), canned.phone(number)))


def behind_unfinished_headers(served: Served) -> str:
    """More connections than the server keeps, each just within the limit on headers."""
    address = urlsplit(served.url)
    resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_FILES, MOST_FILES))
    with contextlib.ExitStack() as held:
        for _ in range(IDLERS):
            idler = held.enter_context(socket.create_connection((address.hostname, address.port or 0)))
            idler.sendall(b"POST /mcp HTTP/1.1\r\nx-padding: " + b"a" * 32_000)
        number = next(PATIENTS)
        return describe_result(served.call("agendar", canned.numbered_booking(number), canned.phone(number)))


def server_cases(clinic: Clinic, served: Served) -> Iterator[Case]:
    megabyte = b" " * 2**20
    yield "A body of 200 MB", partial(post, served, megabyte * 200), "HTTP 413", 1
    yield "A chunked body of 1 GB", partial(post, served, itertools.repeat(megabyte, 1024)), "HTTP 413", 1
    yield "A header of 10 MB", partial(post, served, b"", {"x-padding": "a" * 10 * 2**20}), "HTTP 431", 1
    yield f"A booking behind {IDLERS:,} unfinished headers", partial(behind_unfinished_headers, served), "success", 5
    for title, body, answer in NESTED_CASES:
        yield title, partial(post, served, body.encode()), answer, 1
    # The trickle outlasts the provider's default timeout of 15 s.
    faults: list[tuple[str, Json, str, int]] = [
        ("An endless", {"endless": True}, "ZPRO_API_ERROR", 1),
        ("A trickling", {"trickleMs": 500}, "ZPRO_TIMEOUT", 16),
    ]
    for title, fault, error, seconds in faults:
        read = partial(with_fault, clinic, served, "list", fault, "consultar_agendamentos")
        yield f"{title} reply to a read", read, f"{error}, unchanged", seconds
        write = partial(with_fault, clinic, served, "create", fault, "agendar")
        yield f"{title} 2xx to a booking", write, "success, unmapped", seconds


def router_cases(stack: Stack) -> Iterator[Case]:
    def invoke(body: str) -> str:
        response = json.loads(stack.instance("router").invoke(gateway_event(body)))
        return describe(response["statusCode"], response["body"])

    yield "A body of 6 MB, Lambda's most", partial(invoke, " " * 6_000_000), "HTTP 413", 1
    for title, body, answer in NESTED_CASES:
        yield title, partial(invoke, body), answer, 1


def attempt(case: Case) -> tuple[str, str, float, bool]:
    title, action, expected, seconds = case
    started = time.perf_counter()
    answer = action()
    elapsed = time.perf_counter() - started
    return title, answer, elapsed, answer == expected and elapsed <= seconds


def flood(stack: Stack) -> tuple[str, str, float, bool]:
    def status(headers: dict[str, str]) -> int:
        return int(json.loads(stack.instance("router").invoke(gateway_event(LIST_TOOLS, headers)))["statusCode"])

    reads_before, started = stack.calls["Secrets Manager"], time.perf_counter()
    statuses: list[int] = []
    while (elapsed := time.perf_counter() - started) < FLOOD_SECONDS and len(statuses) < FLOOD_REQUESTS:
        statuses.append(status({"authorization": f"Bearer wrong{len(statuses)}"}))
    reads = stack.calls["Secrets Manager"] - reads_before
    met = set(statuses) == {401} and reads <= 1 + elapsed / SECONDS_PER_SECRET_READ and status({}) == 200
    answer = f"{statuses.count(401):,} times HTTP 401, {reads} Secrets Manager calls"
    return f"{len(statuses):,} different wrong tokens", answer, elapsed, met


def run() -> None:
    with (
        Clinic("zpro") as clinic,
        serving(clinic) as served,
        Stack(canned.provider(), canned.ZPRO, LAMBDA_MB) as stack,
    ):
        results = [("`agenda serve`", *attempt(case)) for case in server_cases(clinic, served)]
        results += [("`router`", *attempt(case)) for case in router_cases(stack)]
        results.append(("`router`", *flood(stack)))
        peaks, errors = (served.peak_mb(), stack.instance("router").child.peak_mb()), served.errors_logged()
    rows = [
        [to, title, answer, f"{seconds * 1000:,.0f} ms", verdict(met)] for to, title, answer, seconds, met in results
    ]
    table("Guards", ["Against", "Case", "Answer", "Time", "Result"], rows)
    print(f"\nPeak memory: `agenda serve` {peaks[0]:.0f} MB, `router` {peaks[1]:.0f} MB. Panics: {errors}.")

"""Providers that only hand out prepared replies, so that they cost next to nothing, and calls that fit them."""

import json
from datetime import date, datetime, timedelta

from loopback import Reply, Request
from messages import Json, compact, expect
from stack import Provider

# A stack puts its mock's address in the place of this host.
ZPRO = {"PROVIDER": "zpro", "ZPRO_BASE_URL": "http://provider", "ZPRO_API_ID": "bench"}
ZPRO_WITH_HOURS = ZPRO | {"ZPRO_OPENING_HOURS": "seg-dom 00:00-24:00"}
KLINGO = {"PROVIDER": "klingo", "KLINGO_BASE_URL": "http://provider/api"}

PHONE = "5531988770066"
START = "2099-03-02T11:30:00.000Z"
HOLIDAYS = ["01-01", "04-21", "05-01", "09-07", "10-12", "11-02", "11-15", "11-20", "12-25"]
MONDAYS = [date.today() + timedelta(7 * weeks - date.today().weekday()) for weeks in range(1, 5)]
# The next two that are no holiday. The first is near enough for the day's list.
MONDAY, LATER_MONDAY = [day for day in MONDAYS if f"{day:%m-%d}" not in HOLIDAYS][:2]
ZPRO_BOOKING = {"startAt": START, "patient": {"name": "Iara Medida Lemos", "phone": PHONE}}
KLINGO_BOOKING = {"slotId": "2099-03-02|311|20|1|08:30", "specialtyId": "6101"}
SEARCH = {"specialty": "225120", "startDate": "2099-03-02", "limit": 100}

ROW = {"id": 7, "startAt": START, "status": "pending", "contactName": "Iara Medida Lemos", "contactPhone": PHONE}
VOUCHER = {"id": 7, "data": "2099-03-02", "hora": "08:30"}
REPLIES = {
    "/list": Reply(compact({"success": True, "data": {"data": [], "pagination": {"total": 0}}})),
    "/consultas": Reply(b"[]"),
    "/show/7": Reply(compact({"success": True, "data": ROW})),
    "/identificar": Reply(compact({"access_token": "session", "user": {"id": 1, "nome": "IARA MEDIDA LEMOS"}})),
    "/vouchers": Reply(b"[]"),
    "/reservar": Reply(compact(VOUCHER)),
    "/horario": Reply(compact(VOUCHER)),
    "/horarios": Reply(compact({"horarios": []})),
}


def provider(replies: dict[str, Reply] | None = None) -> Provider:
    """`replies` goes by the end of the path. Z-PRO's writes are echoed."""
    known = REPLIES | (replies or {})

    def answer(request: Request) -> Reply:
        path = request.path.split("?")[0]
        for end, reply in known.items():
            if path.endswith(end):
                return reply
        expect(path.endswith(("/create", "/update/7")), f"no reply for {path}")
        return Reply(compact({"success": True, "data": ROW | json.loads(request.body)}))

    return answer


def phone(number: int) -> str:
    return f"55319887{number:05}"


def numbered_booking(number: int) -> Json:
    """Each has a patient and a half hour of its own, 20 a day, in five weeks that have no holiday."""
    start = datetime.fromisoformat(START) + timedelta(days=number // 20, minutes=30 * (number % 20))
    return {"startAt": start.isoformat(), "patient": {"name": f"Paciente Medido {number}", "phone": phone(number)}}


def tool_event(tool: str, arguments: Json, phone: str = PHONE) -> bytes:
    return compact({"tool": tool, "arguments": arguments, "context": {"patientPhone": phone}})

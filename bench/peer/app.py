"""The benchmark's peer: a Z-PRO booking as a Python team would write it on AWS's MCP handler.

It makes the same network calls as ours, but from one function. It has none of our recovery or tolerant parsing.
"""

import functools
import hashlib
import hmac
import json
import os
import uuid
from datetime import UTC, datetime, timedelta
from typing import Any

import boto3
import urllib3  # type: ignore[import-not-found, unused-ignore]
from awslabs.mcp_lambda_handler import MCPLambdaHandler
from botocore.exceptions import ClientError

APPOINTMENTS = f"{os.environ['ZPRO_BASE_URL']}/v2/api/external/{os.environ['ZPRO_API_ID']}/appointment"
LENGTH = timedelta(minutes=30)
LOOK_BACK = timedelta(days=31)
TABLE = os.environ["LEDGER_TABLE"]

mcp = MCPLambdaHandler(name="agenda-peer")
http = urllib3.PoolManager(retries=False, timeout=15)


@functools.cache
def client(service: str) -> Any:
    """Made on first use, so that listing tools does not pay for DynamoDB."""
    return boto3.client(service)


@functools.cache
def secret(name: str) -> str:
    reply = client("secretsmanager").get_secret_value(SecretId=f"agenda/{os.environ['CLINIC_ID']}/{name}")
    return str(reply["SecretString"])


def zpro(method: str, route: str, **request: Any) -> Any:
    headers = {"Authorization": f"Bearer {secret('provider-token')}"}
    reply = http.request(method, f"{APPOINTMENTS}/{route}", headers=headers, **request)
    if reply.status >= 300:
        raise RuntimeError(f"O Z-PRO respondeu HTTP {reply.status}.")
    return reply.json()["data"]


def is_taken(start: datetime) -> bool:
    window = {"startFrom": (start - LOOK_BACK).isoformat(), "startTo": (start + LENGTH).isoformat(), "limit": 500}
    rows = [row for row in zpro("GET", "list", fields=window)["data"] if row["status"] != "cancelled"]
    times = [(datetime.fromisoformat(row["startAt"]), datetime.fromisoformat(row["endAt"])) for row in rows]
    return any(begins < start + LENGTH and start < ends for begins, ends in times)


def agendar(startAt: str, patient: dict[str, str]) -> str:
    """Agenda uma consulta.

    Args:
        startAt: Início, em ISO 8601
        patient: Nome (name) e telefone (phone) do paciente
    """
    start, name = datetime.fromisoformat(startAt).astimezone(UTC), patient["name"].strip()
    if is_taken(start):
        return json.dumps({"success": False, "error": "Esse horário está ocupado."})
    key = hmac.new(secret("ledger-key").encode(), f"{name.casefold()}|{start}".encode(), hashlib.sha256).hexdigest()
    owner = {"S": uuid.uuid4().hex}
    item = {"id": {"S": key}, "owner": owner, "expires_at": {"N": f"{(start + timedelta(days=7)).timestamp():.0f}"}}
    try:
        client("dynamodb").put_item(TableName=TABLE, Item=item, ConditionExpression="attribute_not_exists(id)")
    except ClientError as error:
        if error.response["Error"]["Code"] != "ConditionalCheckFailedException":
            raise
        return json.dumps({"success": False, "error": "Este agendamento já foi pedido."})

    body = {
        "title": f"Consulta - {name}",
        "status": "pending",
        "startAt": start.isoformat(),
        "endAt": (start + LENGTH).isoformat(),
        "contactName": name,
        "contactPhone": "".join(filter(str.isdigit, patient["phone"])),
    }
    made = zpro("POST", "create", json=body)
    appointment = {field: made[field] for field in ("id", "status", "startAt", "endAt")}
    client("dynamodb").put_item(
        TableName=TABLE,
        Item=item | {"result": {"S": json.dumps(appointment)}},
        ConditionExpression="#owner = :owner",
        ExpressionAttributeNames={"#owner": "owner"},
        ExpressionAttributeValues={":owner": owner},
    )
    return json.dumps({"success": True, "duplicate": False, "appointment": appointment})


mcp.tool()(agendar)


def handler(event: dict[str, Any], context: object) -> Any:
    if not hmac.compare_digest(event["headers"].get("authorization", ""), f"Bearer {secret('mcp-token')}"):
        return {"statusCode": 401, "body": "Token inválido."}
    return mcp.handle_request(event, context)

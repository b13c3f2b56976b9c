"""A Lambda that makes one AWS call, to show what the role that it runs under may do."""

from typing import Any

import boto3
from botocore.exceptions import ClientError


def handler(event: dict[str, Any], _context: object) -> str:
    try:
        getattr(boto3.client(event["service"]), event["action"])(**event["arguments"])
    except ClientError as error:
        return str(error.response["Error"]["Code"])
    return "allowed"

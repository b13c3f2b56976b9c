"""A mock of reception's DynamoDB table. Its callers never race, so it checks no condition."""

import json
from collections import defaultdict

from loopback import Reply, Request
from messages import Json, compact


class ReceptionTable:
    def __init__(self) -> None:
        self._shelves: defaultdict[str, dict[str, Json]] = defaultdict(dict)

    def answer(self, request: Request) -> Reply:
        return Reply(compact(self._do(request.headers["X-Amz-Target"].split(".")[1], json.loads(request.body))))

    def _do(self, operation: str, body: Json) -> Json:
        values = body.get("ExpressionAttributeValues", {})
        if operation == "Query":
            items = list(self._shelves[values[":shelf"]["S"]].values())
            return {"Count": len(items)} | ({} if body.get("Select") == "COUNT" else {"Items": items})
        key = body.get("Key") or body["Item"]
        shelf, name = self._shelves[key["shelf"]["S"]], key["id"]["S"]
        match operation:
            case "GetItem":
                return {"Item": shelf[name]} if name in shelf else {}
            case "PutItem":
                shelf[name] = body["Item"]
            case "DeleteItem":
                shelf.pop(name, None)
            case "UpdateItem":
                day = shelf.setdefault(name, key | {"expires_at": values[":expiry"]})
                for counter in body["ExpressionAttributeNames"].values():
                    day[counter] = {"N": str(int(day.get(counter, {"N": 0})["N"]) + int(values[f":{counter}"]["N"]))}
            case other:
                raise NotImplementedError(other)
        return {}

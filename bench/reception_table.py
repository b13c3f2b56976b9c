"""A mock of reception's DynamoDB table."""

from loopback import Reply, Request


class ReceptionTable:
    def answer(self, request: Request) -> Reply:
        raise NotImplementedError

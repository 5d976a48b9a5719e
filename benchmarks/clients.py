"""Callers of a running server."""

import json
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import local
from typing import NamedTuple


class Answer(NamedTuple):
    status: int
    seconds: float


def send(url: str, reports: Iterable[str], clients: int) -> list[Answer]:
    """Each client sends its next report when it has read the last one's answer.

    They share the server's cores, so they use the lightest client there is.
    """
    own = local()

    def ask(report: str) -> Answer:
        if not hasattr(own, "connection"):
            own.connection = HTTPConnection(url.removeprefix("http://"))
        body, began = json.dumps({"text": report}).encode(), time.perf_counter()
        own.connection.request("POST", "/v1/analyze", body, {"Content-Type": "application/json"})
        response = own.connection.getresponse()
        response.read()
        return Answer(response.status, time.perf_counter() - began)

    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(ask, reports))

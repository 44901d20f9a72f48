"""Calls a server with plain JSON, over one connection for each thread."""

import json
import sys
import threading
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

_thread = threading.local()


def call(method: str, body: dict[str, Any], token: str = "") -> dict[str, Any]:
    """The server's URL is the program's first argument."""
    if not hasattr(_thread, "connection"):
        _thread.connection = HTTPConnection(urlsplit(sys.argv[1]).netloc)
    headers = {"content-type": "application/json"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    _thread.connection.request("POST", f"/noughts.v1.{method}", json.dumps(body).encode(), headers)
    reply = _thread.connection.getresponse()
    answer = dict(json.load(reply))
    if reply.status != 200:
        raise RuntimeError(f"{method}: {answer}")
    return answer


def guest() -> str:
    return str(call("PlayerService/CreateGuest", {})["token"])

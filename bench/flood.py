"""Sends ten times what one limit allows, from 127.0.0.2. Run it with scripts/bench.

It writes HTTP/2 frames itself and reads no reply, to leave the machine's time to the server.
"""

import json
import resource
import socket
import struct
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle
from typing import Any
from urllib.parse import urlsplit

from calls import call, guest

SOURCE = ("127.0.0.2", 0)
DATA, HEADERS, SETTINGS, WINDOW_UPDATE = 0, 1, 4, 8
END_STREAM, END_HEADERS = 1, 4
BOARD = {
    "rules": {"width": 15, "height": 15, "lineLength": 5},
    "board": "." * 112 + "X" + "." * 112,
}

# An address's burst and its refill each second, and a request that counts against them.
LIMITS: dict[str, tuple[int, float, str, dict[str, Any]]] = {
    "connections": (6000, 200, "", {}),
    "requests": (5000, 500, "PlayerService/GetMe", {}),
    "streams": (2000, 0, "RoomService/WatchRoom", {}),
    "guests": (1000, 1, "PlayerService/CreateGuest", {}),
    "codes": (500, 0.2, "PlayerService/RedeemDeviceCode", {"code": "00000-00000"}),
    "rooms": (1000, 10, "MatchmakingService/CreateInvite", {}),
    "costly": (1500, 50, "MatchmakingService/GetLeaderboard", {}),
    "analysis": (1000, 50, "OpponentService/Analyze", {"position": BOARD | {"turn": "MARK_O"}}),
    "exports": (400, 0.2, "PlayerService/ExportMyData", {}),
}


def connect() -> socket.socket:
    server = urlsplit(sys.argv[1])
    return socket.create_connection((server.hostname, server.port or 80), source_address=SOURCE)


def frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def head(method: str, content_type: str, token: str) -> bytes:
    fields = {":method": "POST", ":scheme": "http", ":path": f"/noughts.v1.{method}"}
    fields |= {
        ":authority": "flood",
        "content-type": content_type,
        "authorization": f"Bearer {token}",
    }
    return b"".join(
        bytes([0, len(name)]) + name.encode() + bytes([len(value)]) + value.encode()
        for name, value in fields.items()
    )


def silent_connections() -> Callable[[int], None]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    held: deque[socket.socket] = deque(maxlen=5000)
    return lambda count: held.extend(connect() for _ in range(count))


def calls(method: str, request: dict[str, Any]) -> Callable[[int], None]:
    if method.endswith("WatchRoom"):
        request = {"roomId": call("MatchmakingService/CreateInvite", {}, guest())["room"]["id"]}
    body, content_type = json.dumps(request).encode(), "application/json"
    if "Watch" in method or "Export" in method:
        body, content_type = struct.pack(">BI", 0, len(body)) + body, "application/connect+json"
    # Enough players that the address's limit is the one that they meet.
    heads = cycle([head(method, content_type, guest()) for _ in range(100)])
    streams: Iterator[int] = iter(range(1, 1 << 31, 2))
    connection = connect()
    window = frame(WINDOW_UPDATE, 0, 0, struct.pack(">I", 1 << 30))
    connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(SETTINGS, 0, 0, b"") + window)

    def discard() -> None:
        with suppress(OSError):
            while connection.recv(1 << 20):
                time.sleep(0.005)

    def one(stream: int) -> bytes:
        return frame(HEADERS, END_HEADERS, stream, next(heads)) + frame(
            DATA, END_STREAM, stream, body
        )

    threading.Thread(target=discard, daemon=True).start()
    return lambda count: connection.sendall(b"".join(one(next(streams)) for _ in range(count)))


def flood(limit: str, seconds: int) -> int:
    burst, refill, method, request = LIMITS[limit]
    per_second = 10 * (burst / seconds + refill)
    send = calls(method, request) if method else silent_connections()
    print("ready", flush=True)
    start, sent = time.monotonic(), 0
    while (elapsed := time.monotonic() - start) < seconds:
        due = int(elapsed * per_second) - sent
        send(due)
        sent += due
        time.sleep(0.002)
    return sent


print(flood(sys.argv[2], int(sys.argv[3])))

"""Keeps every thread of the engine at work, for ten minutes at most. Run it with scripts/bench."""

import json
import os
import sys
import threading
import time
import urllib.request
from typing import Any

RULES = {"width": 19, "height": 19, "lineLength": 5}
CENTER = 180
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(method: str, body: dict[str, Any], token: str = "") -> dict[str, Any]:
    headers = {"content-type": "application/json"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    url = f"{sys.argv[1]}/noughts.v1.{method}"
    with DIRECT.open(urllib.request.Request(url, json.dumps(body).encode(), headers)) as reply:
        return dict(json.load(reply))


def play_the_computer(token: str) -> None:
    while True:
        start = {"opponentId": "hard", "rules": RULES}
        room = {"roomId": call("MatchmakingService/StartComputerGame", start, token)["room"]["id"]}
        call("RoomService/MakeMove", room | {"move": {"square": CENTER}}, token)
        while call("RoomService/GetRoom", room)["room"]["game"]["turn"] == "MARK_O":
            time.sleep(0.1)
        call("RoomService/CloseRoom", room, token)


def ask_the_coach(token: str) -> None:
    position = {"rules": RULES, "board": "." * CENTER + "X" + "." * CENTER, "turn": "MARK_O"}
    while True:
        call("OpponentService/Analyze", {"position": position}, token)


guest = call("PlayerService/CreateGuest", {})["token"]
# Twice as many callers as threads, so that one is always waiting.
for work in [play_the_computer, ask_the_coach] * 2 * (os.cpu_count() or 1):
    threading.Thread(target=work, args=[guest], daemon=True).start()
time.sleep(600)

"""Keeps every thread of the engine at work, for ten minutes at most. Run it with scripts/bench."""

import os
import threading
import time

from calls import call, guest

RULES = {"width": 19, "height": 19, "lineLength": 5}
CENTER = 180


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


player = guest()
# Twice as many callers as threads, so that one is always waiting.
for work in [play_the_computer, ask_the_coach] * 2 * (os.cpu_count() or 1):
    threading.Thread(target=work, args=[player], daemon=True).start()
time.sleep(600)

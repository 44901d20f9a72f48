"""Prints how late clocks end their games, in ms: median and most. Run it with scripts/bench."""

import sqlite3
import statistics
import sys
import time
from datetime import datetime

from calls import call, guest

ALL_RUN_OUT_AFTER = 3.0


def start_a_clock(seconds: float) -> tuple[str, int, float]:
    """Gives the room, its version, and when the clock runs out."""
    x, o = guest(), guest()
    rules = {"clock": {"initial": f"{seconds:.3f}s"}}
    room = call("MatchmakingService/CreateInvite", {"rules": rules}, x)["room"]
    call("MatchmakingService/AcceptInvite", {"roomId": room["id"]}, o)
    for square, token in enumerate([x, o]):
        move = {"roomId": room["id"], "move": {"square": square}}
        room = call("RoomService/MakeMove", move, token)["room"]
    started = datetime.fromisoformat(room["game"]["clocks"]["turnStartTime"]).timestamp()
    return room["id"], int(room["version"]), started + round(seconds, 3)


running = [start_a_clock(ALL_RUN_OUT_AFTER) for _ in range(int(sys.argv[2]))]
# Straight from the file, since a call would itself make the server look at the clock.
database = sqlite3.connect("file:noughts-data/rooms.db?mode=ro", uri=True)
lateness: dict[str, float] = {}
while len(lateness) < len(running) and time.time() < running[-1][2] + 10:
    time.sleep(0.002)
    versions = dict(database.execute("SELECT id, version FROM rooms"))
    for room_id, version, due in running:
        if versions[room_id] > version:
            lateness.setdefault(room_id, 1000 * (time.time() - due))
assert len(lateness) == len(running), "a clock never ran out"
print(f"{statistics.median(lateness.values()):.0f} {max(lateness.values()):.0f}")

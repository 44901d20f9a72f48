"""Finishes one match, or prints the ms that reading results takes. Run it with scripts/bench."""

import os
import statistics
import sys
import time
from collections.abc import Callable

from calls import call

KEY = os.environ["NOUGHTS_API_KEY"]


def finish_a_match() -> None:
    for name in "xo":
        call("BackendService/EnsurePlayer", {"externalId": name}, KEY)
    tokens = [call("BackendService/IssueToken", {"playerId": f"ext:{it}"}, KEY) for it in "xo"]
    match = {"xPlayerId": "ext:x", "oPlayerId": "ext:o", "metadata": {"round": "1"}}
    room = call("BackendService/CreateMatch", match, KEY)["room"]["id"]
    for turn, square in enumerate([0, 3, 1, 4, 2]):
        move = {"roomId": room, "move": {"square": square}}
        call("RoomService/MakeMove", move, tokens[turn % 2]["token"])
    call("ResultService/ListResults", {"wait": "10s"}, KEY)


def median_and_p99(read: Callable[[], bool]) -> str:
    times = []
    for _ in range(500):
        start = time.perf_counter()
        assert read()
        times.append(1000 * (time.perf_counter() - start))
    return "/".join(f"{ms:.1f}" for ms in statistics.quantiles(times, n=100)[49::49])


def measure() -> None:
    feed, player = {"afterCursor": ""}, {"playerId": "ext:x"}

    def next_page() -> bool:
        page = call("ResultService/ListResults", feed, KEY)
        feed["afterCursor"] = page["cursor"]
        return len(page["results"]) == 50

    def wins(**more: str) -> int:
        return int(call("ResultService/GetPlayerStats", player | more, KEY)["wins"])

    reads: list[Callable[[], bool]] = [
        next_page,
        lambda: len(call("ResultService/ListPlayerResults", player, KEY)["results"]) == 50,
        lambda: wins() > 3000,
        lambda: wins(opponentId="ext:o") > 3000,
    ]
    print(*map(median_and_p99, reads))


if sys.argv[2] == "finish":
    finish_a_match()
else:
    measure()

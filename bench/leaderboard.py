"""Prints the ms that a leaderboard's first page takes. Run it with scripts/bench."""

import statistics
import time

from calls import call, guest

token, times = guest(), []
for _ in range(1000):
    start = time.perf_counter()
    page = call("MatchmakingService/GetLeaderboard", {}, token)
    times.append(1000 * (time.perf_counter() - start))
    assert len(page["entries"]) == 50
print(*(f"{ms:.2f}" for ms in (times[0], *statistics.quantiles(times, n=100)[49::49])))

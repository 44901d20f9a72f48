"""Prints the ms that a leaderboard's page and one's own rank take. Run it with scripts/bench."""

import statistics
import struct
import sys
import time

from calls import call

token, times = sys.argv[2], []
# From the caller's own place, where ratings are the most crowded.
me = call("PlayerService/GetMe", {}, token)["player"]["id"]
request = {"pageToken": f"lr{struct.pack('>d', 1500.001).hex()}-{me}"}
for _ in range(1000):
    start = time.perf_counter()
    page = call("MatchmakingService/GetLeaderboard", request, token)
    times.append(1000 * (time.perf_counter() - start))
    assert (
        len(page["entries"]) == 50
        and 400_000 < page["myEntry"]["rank"] <= page["entries"][0]["rank"]
    )
print(*(f"{ms:.2f}" for ms in (times[0], *statistics.quantiles(times, n=100)[49::49])))

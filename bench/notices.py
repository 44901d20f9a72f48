"""A webhook's receiver, which exits once it has that many notices. Run it with scripts/bench."""

import asyncio
import re
import sys

host, port, wanted = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
ids: set[bytes] = set()
all_here = asyncio.Event()


def header(head: bytes, name: bytes) -> bytes:
    return bytes(re.findall(name + rb": (.*)\r", head)[0])


async def take_posts(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(header(head, b"content-length")))
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
            ids.add(header(head, b"webhook-id"))
            if len(ids) == wanted:
                all_here.set()
    except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
        writer.close()


async def main() -> None:
    await asyncio.start_server(take_posts, host, port, backlog=1024)
    print("ready", flush=True)
    await asyncio.wait_for(all_here.wait(), timeout=wanted / 200 + 10)
    print(len(ids), flush=True)


asyncio.run(main())

"""A webhook receiver. It prints whom to tell and what, where yours would send a chat message.

pip install -r requirements.txt && export NOUGHTS_WEBHOOK_SECRET=whsec_$(openssl rand -base64 32)
python receiver.py 127.0.0.1:9001
And beside it: noughts --webhook-url http://127.0.0.1:9001 --webhook-secret $NOUGHTS_WEBHOOK_SECRET
"""

import os
import sys
from collections import deque
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

webhook = Webhook(os.environ["NOUGHTS_WEBHOOK_SECRET"])
# A notice can come more than once, and then has the same id.
told: deque[str] = deque(maxlen=10_000)


class Receiver(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self) -> None:
        try:
            length = min(max(int(self.headers.get("content-length", 0)), 0), 1_000_000)
            notice = webhook.verify(self.rfile.read(length), dict(self.headers))
        except (ValueError, WebhookVerificationError):
            return self.send_error(401)
        if self.headers["webhook-id"] not in told:
            player, room = notice["data"]["playerId"], notice["data"]["room"]
            rival = room["o" if room["x"]["playerId"] == player else "x"]["name"]
            # A name is a user's text, and `!r` escapes whatever a terminal would act on.
            print(f"Tell {player}: {notice['type']} against {rival!r} at {room['url']}", flush=True)
            told.append(self.headers["webhook-id"])
        self.send_response(204)
        self.end_headers()


HTTPServer.request_queue_size = 128  # Several notices are posted at once.
host, port = sys.argv[1].rsplit(":", 1)
server = HTTPServer((host, int(port)), Receiver)
print("ready", flush=True)
server.serve_forever()

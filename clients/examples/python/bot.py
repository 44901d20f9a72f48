"""A bot over gRPC. It accepts an invite, and plays for as long as the host wants rematches.

pip install -r requirements.txt && mkdir -p gen
python -m grpc_tools.protoc -I ../../../proto --python_out=gen --pyi_out=gen \\
    --grpc_python_out=gen ../../../proto/noughts/v1/*.proto
PYTHONPATH=gen python bot.py LINK
"""

import sys
import time
from urllib.parse import urlsplit

import grpc
from noughts.v1 import matchmaking_service_pb2 as matchmaking_pb
from noughts.v1 import player_service_pb2 as player_pb
from noughts.v1 import room_service_pb2 as room_pb
from noughts.v1.game_pb2 import MARK_O, MARK_X, Move
from noughts.v1.matchmaking_service_pb2_grpc import MatchmakingServiceStub
from noughts.v1.player_service_pb2_grpc import PlayerServiceStub
from noughts.v1.room_pb2 import ROOM_STATUS_GAME_OVER, Room
from noughts.v1.room_service_pb2_grpc import RoomServiceStub

FAVOURITE_SQUARES = [4, 0, 2, 6, 8, 1, 3, 5, 7]
OUTAGES = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED}
TOO_LATE = {grpc.StatusCode.ABORTED, grpc.StatusCode.FAILED_PRECONDITION}
# Without pings, a stream on a connection that has silently died waits for ever. grpcio otherwise
# stops pinging after two, unless it has sent data.
KEEP_ALIVE = [
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]

Metadata = list[tuple[str, str]]


def respond(rooms: RoomServiceStub, room: Room, metadata: Metadata) -> None:
    """Acts on one state of the room. Its numbers make acting twice harmless."""
    game = room.game
    if game.turn == MARK_O:
        square = next(square for square in FAVOURITE_SQUARES if game.board[square] == ".")
        move = room_pb.MakeMoveRequest(
            room_id=room.id,
            move=Move(square=square),
            game_number=game.number,
            move_number=len(game.moves) + 1,
        )
        rooms.MakeMove(move, metadata=metadata, timeout=15)
    elif room.status == ROOM_STATUS_GAME_OVER and room.rematch_offered_by == MARK_X:
        offer = room_pb.OfferRematchRequest(room_id=room.id, game_number=game.number)
        rooms.OfferRematch(offer, metadata=metadata, timeout=15)


def play(link: str) -> None:
    server = urlsplit(link)
    if server.scheme == "https":
        channel = grpc.secure_channel(server.netloc, grpc.ssl_channel_credentials(), KEEP_ALIVE)
    else:
        channel = grpc.insecure_channel(server.netloc, KEEP_ALIVE)
    guest = PlayerServiceStub(channel).CreateGuest(player_pb.CreateGuestRequest(name="Python"))
    metadata = [("authorization", f"Bearer {guest.token}")]
    accept = matchmaking_pb.AcceptInviteRequest(room_id=link)
    room = MatchmakingServiceStub(channel).AcceptInvite(accept, metadata=metadata).room

    rooms = RoomServiceStub(channel)
    while True:
        try:
            # A stream starts with the room as it is, so after any mishap the bot just looks again.
            watch = room_pb.WatchRoomRequest(room_id=room.id)
            for news in rooms.WatchRoom(watch, metadata=metadata):
                if news.HasField("room"):
                    room = news.room
                    respond(rooms, room, metadata)
            print(f"Won {room.tally.o_wins}, drew {room.tally.draws}, lost {room.tally.x_wins}.")
            return
        except grpc.RpcError as error:
            if error.code() not in OUTAGES | TOO_LATE:
                raise
            time.sleep(0.5)


if __name__ == "__main__":
    play(sys.argv[1])

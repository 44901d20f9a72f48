"""Plays Nino with the client that openapi-python-client makes of /openapi.json."""

import sys

from noughts_client import AuthenticatedClient, Client, models
from noughts_client.api.matchmaking_service import start_computer_game
from noughts_client.api.player_service import create_guest
from noughts_client.api.room_service import make_move, wait_room

guest = create_guest.sync(client=Client(sys.argv[1]), body=models.CreateGuestRequest(name="Ana"))
client = AuthenticatedClient(sys.argv[1], token=guest.token)
start = models.StartComputerGameRequest(opponent_id="nino")
room = start_computer_game.sync(client=client, body=start).room


def play(square):
    request = models.MakeMoveRequest(room_id=room.id, move=models.Move(square=square))
    return make_move.sync(client=client, body=request)


print(play(9).details[0].debug.reason)
while not room.game.result:
    if room.game.turn == models.Mark.MARK_X:
        room = play(room.game.board.index(".")).room
    else:
        wait = models.WaitRoomRequest(room_id=room.id, after_version=room.version)
        room = wait_room.sync(client=client, body=wait).room
print(room.url)

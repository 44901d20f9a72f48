"""A computer player of your own. It wins if it can, blocks if it must, and else makes long rows.

Set up as for bot.py, then: PYTHONPATH=gen python opponent.py 127.0.0.1:9000
And beside it: noughts --roster roster.toml
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import grpc
from noughts.v1.game_pb2 import MARK_X, Move, Position
from noughts.v1.opponent_service_pb2 import ChooseMoveRequest, ChooseMoveResponse
from noughts.v1.opponent_service_pb2_grpc import (
    OpponentServiceServicer,
    add_OpponentServiceServicer_to_server,
)


def longest_row(position: Position, square: int, mark: str) -> int:
    width, height = position.rules.width, position.rules.height

    def run(right: int, down: int, steps: int = 1) -> int:
        column, row = square % width + steps * right, square // width + steps * down
        inside = 0 <= column < width and 0 <= row < height
        goes_on = inside and position.board[row * width + column] == mark
        return run(right, down, steps + 1) if goes_on else steps - 1

    return max(1 + run(x, y) + run(-x, -y) for x, y in [(1, 0), (0, 1), (1, 1), (1, -1)])


class Longshanks(OpponentServiceServicer):
    def ChooseMove(self, ask: ChooseMoveRequest, call: grpc.ServicerContext) -> ChooseMoveResponse:
        position, goal = ask.position, ask.position.rules.line_length
        if position.rules.pieces or position.rules.gravity or position.rules.ultimate:
            call.abort(grpc.StatusCode.UNIMPLEMENTED, "This game is left to Noughts.")

        def merit(square: int) -> tuple[bool, bool, int]:
            marks = "XO" if position.turn == MARK_X else "OX"
            mine, theirs = (longest_row(position, square, mark) for mark in marks)
            return mine >= goal, theirs >= goal, mine + theirs

        free = [square for square, mark in enumerate(position.board) if mark == "."]
        return ChooseMoveResponse(move=Move(square=max(free, key=merit)))


server = grpc.server(ThreadPoolExecutor())
add_OpponentServiceServicer_to_server(Longshanks(), server)
server.add_insecure_port(sys.argv[1])
server.start()
print("ready", flush=True)
server.wait_for_termination()

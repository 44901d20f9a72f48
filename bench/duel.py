"""Plays the engine against another at five in a row on 15x15. Run it with scripts/duel."""

import argparse
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import pyspiel

SIDE = 15
GAME = pyspiel.load_game(f"gomoku(size={SIDE},connect=5)")
MILLISECONDS = 195
# figrid takes this much off the time that it is told.
FIGRID_MARGIN = 150

# Gives the next square, after those so far.
Player = Callable[[list[int]], int]


@contextmanager
def program(path: str, milliseconds: int) -> Iterator[Player]:
    """One game's process of an engine that speaks the Gomocup protocol."""
    pipe = subprocess.PIPE
    with subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True) as process:

        def ask(*lines: str) -> str:
            assert process.stdin and process.stdout
            print(*lines, sep="\n", file=process.stdin, flush=True)
            return next(it for it in process.stdout if not it.startswith(("MESSAGE", "DEBUG")))

        known = 0

        def play(moves: list[int]) -> int:
            nonlocal known
            points = [f"{square % SIDE},{square // SIDE}" for square in moves]
            if known:
                answer = ask(f"TURN {points[-1]}")
            else:
                marks = (f"{point},{1 + (len(moves) - n) % 2}" for n, point in enumerate(points))
                answer = ask(f"INFO timeout_turn {milliseconds}", "BOARD", *marks, "DONE")
            known = len(moves)
            column, row = map(int, answer.split(","))
            return row * SIDE + column

        ask(f"START {SIDE}")
        yield play


@contextmanager
def mcts(seed: int) -> Iterator[Player]:
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(GAME, rollouts, 2.0, 10_000, 1000, True, seed, False)

    def play(moves: list[int]) -> int:
        state = GAME.new_initial_state()
        for square in moves:
            state.apply_action(square)
        return int(bot.step(state))

    yield play


def rival(name: str, seed: int) -> AbstractContextManager[Player]:
    if name == "mcts":
        return mcts(seed)
    return program(name, MILLISECONDS + (FIGRID_MARGIN if "figrid" in name else 0))


def opening(seed: int) -> list[int]:
    """Two to five marks, at random in the middle 9x9."""
    middle = [row * SIDE + column for row in range(3, 12) for column in range(3, 12)]
    return random.Random(seed).sample(middle, 2 + seed % 4)


def play_out(moves: list[int], players: list[Player], times: list[list[float]]) -> list[float]:
    """OpenSpiel is the referee, and refuses an illegal move. Gives each side's result."""
    state = GAME.new_initial_state()
    for square in moves:
        state.apply_action(square)
    while not state.is_terminal():
        side, start = len(moves) % 2, time.monotonic()
        moves.append(players[side](moves))
        times[side].append(1000 * (time.monotonic() - start))
        state.apply_action_with_legality_check(moves[-1])
    return list(state.returns())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the path of the gomocup example")
    parser.add_argument("rival", help="mcts, or the path of a Gomocup program")
    parser.add_argument("games", type=int)
    parser.add_argument("first_opening", type=int)
    args = parser.parse_args()

    score: Counter[str] = Counter()
    our_times: list[float] = []
    their_times: list[float] = []
    for number in range(args.games):
        # Each opening is played twice, with the sides swapped.
        seed, our_side = args.first_opening + number // 2, number % 2
        order, moves = (-1 if our_side else 1), opening(seed)
        with program(args.engine, MILLISECONDS) as ours, rival(args.rival, seed) as theirs:
            results = play_out(moves, [ours, theirs][::order], [our_times, their_times][::order])
        result = {1.0: "won", 0.0: "drawn", -1.0: "lost"}[results[our_side]]
        score[result] += 1
        print(f"opening {seed}, as {'XO'[our_side]}: {result} in {len(moves)}", flush=True)

    print(*(f"{score[result]} {result}" for result in ("won", "drawn", "lost")), sep=", ")
    for whose, times in (("ours", our_times), ("theirs", their_times)):
        mean, median = statistics.mean(times), statistics.median(times)
        print(f"ms a move, {whose}: mean {mean:.0f}, median {median:.0f}, most {max(times):.0f}")


if __name__ == "__main__":
    main()

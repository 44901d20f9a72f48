"""Measures the engine against outside programs. Run it with scripts/duel."""

import argparse
import math
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import pyspiel

SIDE = 15
# Each game's key in the engine, and its name in OpenSpiel.
GAMES = {
    "five": ("15x15/5", f"gomoku(size={SIDE},connect=5)"),
    "gravity": ("7x6/4 gravity", "connect_four"),
    "ultimate": ("9x9/3 ultimate", "ultimate_tic_tac_toe"),
}
# figrid takes this much off the time that it is told.
FIGRID_MARGIN = 150


class Referee:
    """A game as OpenSpiel has it, in our numbers for squares."""

    def __init__(self, game: str) -> None:
        self.game = game
        self.state = pyspiel.load_game(GAMES[game][1]).new_initial_state()
        self.moves: list[int] = []

    def choices(self) -> dict[int, list[int]]:
        """Each legal square, with the actions that play it."""
        actions: list[int] = self.state.legal_actions()
        if self.game == "five":
            return {action: [action] for action in actions}
        if self.game == "gravity":
            heights = Counter(square % 7 for square in self.moves)
            return {(5 - heights[column]) * 7 + column: [column] for column in actions}

        def square(board: int, place: int) -> int:
            return (board // 3 * 3 + place // 3) * 9 + board % 3 * 3 + place % 3

        # In OpenSpiel's Ultimate, choosing a small board is an action of its own.
        if "Choose" not in self.state.action_to_string(actions[0]):
            return {square(self.state.history()[-1], place): [place] for place in actions}
        return {
            square(board, place): [board, place]
            for board in actions
            for place in self.state.child(board).legal_actions()
        }

    def play(self, square: int) -> None:
        for action in self.choices()[square]:
            self.state.apply_action(action)
        self.moves.append(square)


# Gives the next square.
Player = Callable[[Referee], int]
# Puts a question to the engine about a game.
Engine = Callable[[Referee, str], str]


@contextmanager
def program(path: str) -> Iterator[Callable[..., str]]:
    """Starts a program, and gives a function that sends it lines and reads its answer."""
    pipe = subprocess.PIPE
    with subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True) as process:

        def ask(*lines: str) -> str:
            assert process.stdin and process.stdout
            print(*lines, sep="\n", file=process.stdin, flush=True)
            answers = (it for it in process.stdout if not it.startswith(("MESSAGE", "DEBUG")))
            return next(answers).strip()

        yield ask


@contextmanager
def gomocup(path: str, milliseconds: int) -> Iterator[Player]:
    """One game's process of an engine that speaks the Gomocup protocol."""
    with program(path) as ask:
        answer_time = 0.0

        def play(referee: Referee) -> int:
            nonlocal answer_time
            points = [f"{square % SIDE},{square // SIDE}" for square in referee.moves]
            if answer_time:
                # Rapfi drops a command that comes right after its move.
                time.sleep(max(0, answer_time + 0.03 - time.monotonic()))
                answer = ask(f"TURN {points[-1]}")
            else:
                marks = (f"{point},{1 + (len(points) - n) % 2}" for n, point in enumerate(points))
                answer = ask(f"INFO timeout_turn {milliseconds}", "BOARD", *marks, "DONE")
            answer_time = time.monotonic()
            column, row = map(int, answer.split(","))
            return row * SIDE + column

        ask(f"START {SIDE}")
        yield play


@contextmanager
def mcts(game: str, seed: int) -> Iterator[Player]:
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    spiel = pyspiel.load_game(GAMES[game][1])
    bot = pyspiel.MCTSBot(spiel, rollouts, 2.0, 10_000, 1000, True, seed, False)

    def play(referee: Referee) -> int:
        squares = {tuple(actions): square for square, actions in referee.choices().items()}
        state = referee.state.clone()
        actions: tuple[int, ...] = ()
        while actions not in squares:
            actions += (bot.step(state),)
            state.apply_action(actions[-1])
        return squares[actions]

    yield play


def rival(args: argparse.Namespace, seed: int) -> AbstractContextManager[Player]:
    if args.rival == "mcts":
        return mcts(args.game, seed)
    return gomocup(args.rival, args.milliseconds + (FIGRID_MARGIN if "figrid" in args.rival else 0))


def opening(game: str, seed: int) -> Referee:
    """Two to five random marks in the middle 9x9, or in the other games two or three anywhere."""
    referee, rng = Referee(game), random.Random(seed)
    if game == "five":
        middle = [row * SIDE + column for row in range(3, 12) for column in range(3, 12)]
        for square in rng.sample(middle, 2 + seed % 4):
            referee.play(square)
    else:
        for _ in range(2 + seed % 2):
            referee.play(rng.choice(sorted(referee.choices())))
    return referee


def duel(engine: Engine, args: argparse.Namespace) -> None:
    """Each opening is played twice, with the sides swapped."""
    points: list[float] = []
    times: tuple[list[float], list[float]] = ([], [])
    for number in range(args.games):
        seed, our_side = args.first_opening + number // 2, number % 2
        referee = opening(args.game, seed)
        with rival(args, seed) as theirs:
            while not referee.state.is_terminal():
                is_theirs, start = len(referee.moves) % 2 != our_side, time.monotonic()
                square = theirs(referee) if is_theirs else engine(referee, str(args.milliseconds))
                times[is_theirs].append(1000 * (time.monotonic() - start))
                referee.play(int(square))
        points.append((referee.state.returns()[our_side] + 1) / 2)
        print(
            f"opening {seed} as {'XO'[our_side]}: {points[-1]} in {len(referee.moves)}", flush=True
        )

    print(f"{points.count(1)} won, {points.count(0.5)} drawn, {points.count(0)} lost")
    pairs = [statistics.mean(points[n : n + 2]) for n in range(0, len(points), 2)]
    margin = 1.96 * statistics.pstdev(pairs) / math.sqrt(len(pairs))
    print(f"{statistics.mean(points):.1%} of the points, ± {margin:.1%}")
    for whose, taken in zip(("ours", "theirs"), times, strict=True):
        mean, median = statistics.mean(taken), statistics.median(taken)
        print(f"ms a move, {whose}: mean {mean:.0f}, median {median:.0f}, most {max(taken):.0f}")


def compare_rules(engine: Engine, args: argparse.Namespace) -> None:
    """Plays random games, and checks the legal moves at each turn and the result."""
    results = {1: "Some(Win(X))", -1: "Some(Win(O))", 0: "Some(Draw(BoardFull))"}
    for seed in range(args.games):
        referee, rng = Referee(args.game), random.Random(seed)
        while not referee.state.is_terminal():
            squares = sorted(referee.choices())
            assert engine(referee, "rules") == f"None;{' '.join(map(str, squares))}", referee.moves
            referee.play(rng.choice(squares))
        assert engine(referee, "rules") == f"{results[referee.state.returns()[0]]};", referee.moves
    print(f"the rules agree in {args.games} games")


def prove(engine: Engine, args: argparse.Namespace) -> None:
    """Each line has the columns played, from 1, and a score whose sign is the mover's outcome."""
    counts: Counter[str] = Counter()
    for line in Path(args.rival).read_text().splitlines()[: args.games]:
        columns, score = line.split()
        referee = Referee("gravity")
        for column in columns:
            referee.play(next(it for it in referee.choices() if it % 7 == int(column) - 1))
        truth = "Draw" if int(score) == 0 else "Win" if int(score) > 0 else "Loss"
        counts[
            {"None": "unproved", f"Some({truth})": "right"}.get(engine(referee, "coach"), "wrong")
        ] += 1
    print(*(f"{counts[kind]} {kind}" for kind in ("right", "unproved", "wrong")), sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the path of the duel example")
    parser.add_argument("game", choices=GAMES)
    parser.add_argument(
        "rival", help="mcts, rules, a Gomocup program, or with gravity a file of solved positions"
    )
    parser.add_argument("games", type=int, nargs="?", default=100)
    parser.add_argument("--first-opening", type=int, default=0)
    parser.add_argument("--milliseconds", type=int, default=195)
    args = parser.parse_args()

    is_a_file_of_positions = args.game == "gravity" and args.rival != "mcts"
    task = compare_rules if args.rival == "rules" else prove if is_a_file_of_positions else duel
    with program(args.engine) as ask:

        def engine(referee: Referee, question: str) -> str:
            return ask(f"{GAMES[referee.game][0]};{question};{' '.join(map(str, referee.moves))}")

        task(engine, args)


if __name__ == "__main__":
    main()

//! The board that searches play on. It knows what each free square is worth to each side, and a
//! move updates only the squares in line with it.

use noughts_rules::{Mark, Position, Square};

use super::{
    geometry::{Crossing, LINE_COUNT, Place},
    shape::{Line, Reader},
    squares::Squares,
    worth::{Shapes, Threat, WORTHS, Worth},
};

pub(super) struct Grid {
    places: Vec<Place>,
    reader: Reader,
    worths: &'static [Worth; 1 << Shapes::BITS],
    lines: [Line; LINE_COUNT],
    /// By square and mark. A square that is taken has none.
    shapes: Vec<[Shapes; 2]>,
    turn: Mark,
    now: Summary,
    /// For each move: its square, the summary before it, and how many changes there were then.
    played: Vec<(Square, Summary, usize)>,
    /// The shapes that moves have replaced.
    changes: Vec<(Square, [Shapes; 2])>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Summary {
    /// By mark and threat.
    threats: [[Squares; Threat::COUNT]; 2],
    /// By the mark to move.
    scores: [i32; 2],
    free: Squares,
    near: Squares,
    hash: u64,
}

impl Grid {
    /// Of a game in progress in which pieces do not move.
    pub(super) fn new(position: &Position) -> Self {
        let (board, squares) = (position.board(), 0..position.rules().square_count());
        let mut grid = Self {
            places: squares.clone().map(|square| Place::of(square, position.rules())).collect(),
            reader: Reader::new(position.rules().line_length().into()),
            worths: &WORTHS,
            lines: [[u64::MAX; 2]; LINE_COUNT],
            shapes: vec![[0; 2]; squares.len()],
            turn: position.turn().unwrap_or(Mark::X),
            now: Summary { free: squares.clone().collect(), ..Summary::default() },
            played: Vec::new(),
            changes: Vec::new(),
        };
        for square in squares {
            Mark::BOTH.into_iter().for_each(|mark| grid.toggle(square, mark));
            if let Some(mark) = board.get(square) {
                grid.put(square, mark);
            }
        }
        for square in board.squares_with(None) {
            for (direction, crossing) in grid.place(square).crossings.into_iter().enumerate() {
                grid.reread(
                    square,
                    direction,
                    grid.lines[usize::from(crossing.line)],
                    crossing.bit.into(),
                );
            }
        }
        grid
    }

    pub(super) fn turn(&self) -> Mark {
        self.turn
    }

    pub(super) fn place(&self, square: Square) -> &Place {
        &self.places[usize::from(square)]
    }

    pub(super) fn free(&self) -> Squares {
        self.now.free
    }

    /// The free squares near a mark or, failing that, all of them.
    pub(super) fn candidates(&self) -> Squares {
        Some(self.now.near & self.now.free).filter(|near| !near.is_empty()).unwrap_or(self.now.free)
    }

    /// The squares on which `mark` would make exactly that threat.
    pub(super) fn squares(&self, mark: Mark, threat: Threat) -> Squares {
        self.now.threats[mark as usize][threat as usize]
    }

    pub(super) fn has(&self, mark: Mark, threat: Threat) -> bool {
        !self.now.threats[mark as usize][threat as usize].is_empty()
    }

    /// The squares on which `mark` would make that threat or a greater one.
    pub(super) fn at_least(&self, mark: Mark, threat: Threat) -> Squares {
        let sets = &self.now.threats[mark as usize][threat as usize..];
        sets.iter().fold(Squares::default(), |all, &set| all | set)
    }

    pub(super) fn worth(&self, square: Square, mark: Mark) -> Worth {
        self.worths[usize::from(self.shapes[usize::from(square)][mark as usize])]
    }

    /// A guess at how well the side to move stands.
    pub(super) fn score(&self) -> i32 {
        self.now.scores[self.turn as usize]
    }

    pub(super) fn hash(&self) -> u64 {
        self.now.hash ^ self.turn as u64
    }

    /// Looks at the position after a move.
    pub(super) fn after<T>(&mut self, square: Square, look: impl FnOnce(&mut Self) -> T) -> T {
        self.play(square);
        let seen = look(self);
        self.undo();
        seen
    }

    pub(super) fn play(&mut self, square: Square) {
        self.played.push((square, self.now, self.changes.len()));
        self.put(square, self.turn);
        self.set_shapes(square, [0; 2]);
        let reach = self.reader.reach();
        for (direction, Crossing { line, bit, step }) in
            self.place(square).crossings.into_iter().enumerate()
        {
            let line @ [x, o] = self.lines[usize::from(line)];
            let mut in_reach = !(x | o) & ((2 << (2 * reach)) - 1) << (u32::from(bit) - reach);
            while in_reach != 0 {
                let other_bit = in_reach.trailing_zeros();
                in_reach &= in_reach - 1;
                let other = square.wrapping_add_signed((other_bit as i16 - i16::from(bit)) * step);
                self.reread(other, direction, line, other_bit);
            }
        }
        self.pass();
    }

    pub(super) fn undo(&mut self) {
        let Some((square, before, changes)) = self.played.pop() else { return };
        self.pass();
        self.toggle(square, self.turn);
        self.now = before;
        // A move changes no square twice, so the order does not matter.
        for (square, shapes) in self.changes.drain(changes..) {
            self.shapes[usize::from(square)] = shapes;
        }
    }

    /// Gives the turn to the other side. Passing again undoes it.
    pub(super) fn pass(&mut self) {
        self.turn = self.turn.other();
    }

    /// The squares on which the side to move would threaten a line by playing on `square`.
    pub(super) fn threats_made_by(&mut self, square: Square) -> Squares {
        let mark = self.turn;
        self.after(square, |grid| grid.squares(mark, Threat::Win))
    }

    fn put(&mut self, square: Square, mark: Mark) {
        self.toggle(square, mark);
        self.now.free.toggle(square);
        self.now.near = self.now.near | self.place(square).near;
        self.now.hash ^= scramble(2 * u64::from(square) + mark as u64 + 1);
    }

    fn toggle(&mut self, square: Square, mark: Mark) {
        for Crossing { line, bit, .. } in self.place(square).crossings {
            self.lines[usize::from(line)][mark as usize] ^= 1 << bit;
        }
    }

    #[inline]
    fn reread(&mut self, square: Square, direction: usize, line: Line, bit: u32) {
        let (read, old) = (self.reader.read(line, bit), self.shapes[usize::from(square)]);
        let shift = 4 * direction;
        let new =
            [0, 1].map(|side| old[side] & !(0xf << shift) | Shapes::from(read[side]) << shift);
        if new != old {
            self.set_shapes(square, new);
        }
    }

    #[inline]
    fn set_shapes(&mut self, square: Square, new: [Shapes; 2]) {
        let old = std::mem::replace(&mut self.shapes[usize::from(square)], new);
        self.changes.push((square, old));
        for side in 0..2 {
            let [old, new] = [old, new].map(|shapes| &self.worths[usize::from(shapes[side])]);
            self.now.scores[side] += i32::from(new.when_moving - old.when_moving);
            self.now.scores[1 - side] -= i32::from(new.when_waiting - old.when_waiting);
            // The set for no threat is never read, so it need not start right.
            self.now.threats[side][old.threat as usize].toggle(square);
            self.now.threats[side][new.threat as usize].toggle(square);
        }
    }
}

/// SplitMix64's finaliser.
fn scramble(number: u64) -> u64 {
    let number = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

#[cfg(test)]
mod tests {
    use noughts_rules::Move;

    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn a_move_and_its_undoing_leave_what_a_fresh_look_would_find() {
        let boards = [(3, 19, 3), (19, 4, 4), (9, 9, 5), (19, 19, 6), (12, 12, 8), (19, 19, 19)];
        for position in boards.into_iter().flat_map(|sizes| random_positions(sizes, 3..30, 12)) {
            let mut grid = Grid::new(&position);
            let before = (grid.now, grid.shapes.clone());
            for mark in Mark::BOTH {
                let wins = Vec::from_iter(grid.squares(mark, Threat::Win).iter());
                assert_eq!(wins, position.board().threats(mark));
            }
            let successors = position.successors().filter(|(_, next)| next.turn().is_some());
            for (Move { square, .. }, next) in successors.step_by(7) {
                let fresh = Grid::new(&next);
                grid.after(square, |grid| {
                    assert!((grid.now, &grid.shapes) == (fresh.now, &fresh.shapes));
                });
                assert!((grid.now, &grid.shapes) == (before.0, &before.1));
            }
        }
    }
}

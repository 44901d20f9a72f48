//! The board that searches play on, with incremental evaluation: it holds each free square's
//! patterns for both sides, and a move updates only the squares in line with it.

use noughts_rules::{Mark, Position, Square};

use super::{
    bitboard::Bitboard,
    evaluation::{EVALUATIONS, Evaluation, Patterns, Threat},
    geometry::{LINE_COUNT, LinePosition, SquareGeometry},
    pattern::{Line, PatternReader},
};

pub(super) struct Grid {
    geometries: Vec<SquareGeometry>,
    reader: PatternReader,
    evaluations: &'static [Evaluation; 1 << Patterns::BITS],
    lines: [Line; LINE_COUNT],
    /// Indexed by square and mark. Zero for a square that is taken.
    patterns: Vec<[Patterns; 2]>,
    turn: Mark,
    summary: Summary,
    /// For each move: its square, the summary before it, and how many changes there were then.
    played: Vec<(Square, Summary, usize)>,
    /// The undo log: the patterns that moves have replaced.
    changes: Vec<(Square, [Patterns; 2])>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Summary {
    /// Indexed by mark and threat.
    threats: [[Bitboard; Threat::COUNT]; 2],
    /// The static evaluation, indexed by the mark to move.
    scores: [i32; 2],
    free: Bitboard,
    near: Bitboard,
    hash: u64,
}

impl Grid {
    /// `position` must be in progress, in a game whose pieces do not move.
    pub(super) fn new(position: &Position) -> Self {
        let (board, rules) = (position.board(), position.rules());
        let squares = 0..rules.square_count();
        let mut grid = Self {
            geometries: squares.clone().map(|square| SquareGeometry::of(square, rules)).collect(),
            reader: PatternReader::new(rules.line_length().into()),
            evaluations: &EVALUATIONS,
            lines: [[u64::MAX; 2]; LINE_COUNT],
            patterns: vec![[0; 2]; squares.len()],
            turn: position.turn().unwrap_or(Mark::X),
            summary: Summary { free: squares.clone().collect(), ..Summary::default() },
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
            let positions = grid.geometry(square).line_positions;
            for (direction, LinePosition { line, bit, .. }) in positions.into_iter().enumerate() {
                grid.update_pattern(square, direction, grid.lines[usize::from(line)], bit.into());
            }
        }
        grid
    }

    pub(super) fn turn(&self) -> Mark {
        self.turn
    }

    pub(super) fn geometry(&self, square: Square) -> &SquareGeometry {
        &self.geometries[usize::from(square)]
    }

    pub(super) fn free(&self) -> Bitboard {
        self.summary.free
    }

    /// The free squares near a mark or, failing that, all of them.
    pub(super) fn candidates(&self) -> Bitboard {
        Some(self.summary.near & self.summary.free)
            .filter(|near| !near.is_empty())
            .unwrap_or(self.summary.free)
    }

    /// The squares on which `mark` would make exactly that threat.
    pub(super) fn squares(&self, mark: Mark, threat: Threat) -> Bitboard {
        self.summary.threats[mark as usize][threat as usize]
    }

    pub(super) fn has(&self, mark: Mark, threat: Threat) -> bool {
        !self.summary.threats[mark as usize][threat as usize].is_empty()
    }

    /// The squares on which `mark` would make that threat or a greater one.
    pub(super) fn at_least(&self, mark: Mark, threat: Threat) -> Bitboard {
        let sets = &self.summary.threats[mark as usize][threat as usize..];
        sets.iter().fold(Bitboard::default(), |all, &set| all | set)
    }

    pub(super) fn evaluation(&self, square: Square, mark: Mark) -> Evaluation {
        self.evaluations[usize::from(self.patterns[usize::from(square)][mark as usize])]
    }

    /// The heuristic score for the side to move.
    pub(super) fn static_eval(&self) -> i32 {
        self.summary.scores[self.turn as usize]
    }

    pub(super) fn hash(&self) -> u64 {
        self.summary.hash ^ self.turn as u64
    }

    /// Plays on `square`, calls `look`, and undoes the move.
    pub(super) fn after<T>(&mut self, square: Square, look: impl FnOnce(&mut Self) -> T) -> T {
        self.play(square);
        let result = look(self);
        self.undo();
        result
    }

    pub(super) fn play(&mut self, square: Square) {
        self.played.push((square, self.summary, self.changes.len()));
        self.put(square, self.turn);
        self.set_patterns(square, [0; 2]);
        let reach = self.reader.reach();
        for (direction, LinePosition { line, bit, step }) in
            self.geometry(square).line_positions.into_iter().enumerate()
        {
            let line @ [x, o] = self.lines[usize::from(line)];
            let mut in_reach = !(x | o) & ((2 << (2 * reach)) - 1) << (u32::from(bit) - reach);
            while in_reach != 0 {
                let other_bit = in_reach.trailing_zeros();
                in_reach &= in_reach - 1;
                let other = square.wrapping_add_signed((other_bit as i16 - i16::from(bit)) * step);
                self.update_pattern(other, direction, line, other_bit);
            }
        }
        self.pass();
    }

    pub(super) fn undo(&mut self) {
        let Some((square, before, changes)) = self.played.pop() else { return };
        self.pass();
        self.toggle(square, self.turn);
        self.summary = before;
        // A move changes no square twice, so the order does not matter.
        for (square, patterns) in self.changes.drain(changes..) {
            self.patterns[usize::from(square)] = patterns;
        }
    }

    /// Gives the turn to the other side. Passing again undoes it.
    pub(super) fn pass(&mut self) {
        self.turn = self.turn.other();
    }

    /// The squares on which the side to move would threaten a line by playing on `square`.
    pub(super) fn threats_made_by(&mut self, square: Square) -> Bitboard {
        let mark = self.turn;
        self.after(square, |grid| grid.squares(mark, Threat::Win))
    }

    fn put(&mut self, square: Square, mark: Mark) {
        self.toggle(square, mark);
        self.summary.free.toggle(square);
        self.summary.near = self.summary.near | self.geometry(square).near;
        self.summary.hash ^= zobrist_key(2 * u64::from(square) + mark as u64 + 1);
    }

    fn toggle(&mut self, square: Square, mark: Mark) {
        for LinePosition { line, bit, .. } in self.geometry(square).line_positions {
            self.lines[usize::from(line)][mark as usize] ^= 1 << bit;
        }
    }

    #[inline]
    fn update_pattern(&mut self, square: Square, direction: usize, line: Line, bit: u32) {
        let (read, old) = (self.reader.read(line, bit), self.patterns[usize::from(square)]);
        let shift = 4 * direction;
        let new =
            [0, 1].map(|side| old[side] & !(0xf << shift) | Patterns::from(read[side]) << shift);
        if new != old {
            self.set_patterns(square, new);
        }
    }

    #[inline]
    fn set_patterns(&mut self, square: Square, new: [Patterns; 2]) {
        let old = std::mem::replace(&mut self.patterns[usize::from(square)], new);
        self.changes.push((square, old));
        for side in 0..2 {
            let [old, new] =
                [old, new].map(|patterns| &self.evaluations[usize::from(patterns[side])]);
            self.summary.scores[side] += i32::from(new.when_moving - old.when_moving);
            self.summary.scores[1 - side] -= i32::from(new.when_waiting - old.when_waiting);
            // The set for `Threat::None` is never read, so its initial value does not matter.
            self.summary.threats[side][old.threat as usize].toggle(square);
            self.summary.threats[side][new.threat as usize].toggle(square);
        }
    }
}

/// SplitMix64's finaliser, which stands in for a table of random Zobrist keys.
fn zobrist_key(number: u64) -> u64 {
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
    fn play_and_undo_match_a_grid_built_from_scratch() {
        let boards = [(3, 19, 3), (19, 4, 4), (9, 9, 5), (19, 19, 6), (12, 12, 8), (19, 19, 19)];
        for position in boards.into_iter().flat_map(|sizes| random_positions(sizes, 3..30, 12)) {
            let mut grid = Grid::new(&position);
            let before = (grid.summary, grid.patterns.clone());
            for mark in Mark::BOTH {
                let wins = Vec::from_iter(grid.squares(mark, Threat::Win).iter());
                assert_eq!(wins, position.board().threats(mark));
            }
            let successors = position.successors().filter(|(_, next)| next.turn().is_some());
            for (Move { square, .. }, next) in successors.step_by(7) {
                let fresh = Grid::new(&next);
                grid.after(square, |grid| {
                    assert!((grid.summary, &grid.patterns) == (fresh.summary, &fresh.patterns));
                });
                assert!((grid.summary, &grid.patterns) == (before.0, &before.1));
            }
        }
    }
}

//! The board that searches play on, with incremental evaluation: it holds each free square's
//! patterns for both sides, and a move updates only the squares in line with it.

use std::{array, ops::Range};

use noughts_rules::{Mark, Position, Square};

use super::{
    bitboard::Bitboard,
    evaluation::{Evaluation, Features, MIX_OF, NETWORK, Network, Patterns, Threat},
    geometry::{LINE_COUNT, LinePosition, SquareGeometry, relation},
    pattern::{Line, PatternReader},
};
use crate::transposition::scramble;

pub(super) struct Grid {
    geometries: Vec<SquareGeometry>,
    reader: PatternReader,
    mix_of: &'static [u16; 1 << Patterns::BITS],
    network: &'static Network,
    lines: [Line; LINE_COUNT],
    /// Indexed by square.
    cells: Vec<Cell>,
    turn: Mark,
    summary: Summary,
    /// For each move: its square, the summary before it, and how many changes there were then.
    played: Vec<(Square, Summary, usize)>,
    /// The undo log: each cell that a move has changed, as it was and with its new mixes.
    changes: Vec<(Square, Cell, [u16; 2])>,
    /// Each side's features after some of the moves so far, from none on. Most positions are never
    /// evaluated, so the rest are summed only when they are needed.
    features: Vec<[Features; 2]>,
}

/// What each side would make on a square. Zero for one that is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Cell {
    patterns: [Patterns; 2],
    /// Indexes into [`MIXES`](super::evaluation::MIXES).
    mixes: [u16; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Summary {
    /// Indexed by mark and threat.
    threats: [[Bitboard; Threat::COUNT]; 2],
    free: Bitboard,
    near: Bitboard,
    hash: u64,
}

impl Grid {
    /// `position` must be in progress, in a game where a mark goes on any free square.
    pub(super) fn new(position: &Position) -> Self {
        Self::with_network(position, &NETWORK)
    }

    pub(super) fn with_network(position: &Position, network: &'static Network) -> Self {
        let (board, rules) = (position.board(), position.rules());
        let squares = 0..rules.square_count();
        let mut grid = Self {
            geometries: squares.clone().map(|square| SquareGeometry::of(square, rules)).collect(),
            reader: PatternReader::new(rules.line_length().into()),
            mix_of: &MIX_OF,
            network,
            lines: [[u64::MAX; 2]; LINE_COUNT],
            cells: vec![Cell::default(); squares.len()],
            turn: position.turn().unwrap_or(Mark::X),
            summary: Summary { free: squares.clone().collect(), ..Summary::default() },
            played: Vec::new(),
            changes: Vec::new(),
            features: Vec::new(),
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
        grid.features.push(grid.features_after(Default::default(), 0..grid.changes.len()));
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

    /// On an empty board the middle is the best move, and a search would only find noise.
    pub(super) fn has_marks(&self) -> bool {
        !self.summary.near.is_empty()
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

    #[inline]
    pub(super) fn mix(&self, square: Square, mark: Mark) -> u16 {
        self.cells[usize::from(square)].mixes[mark as usize]
    }

    #[inline]
    pub(super) fn evaluation(&self, square: Square, mark: Mark) -> &Evaluation {
        self.network.evaluation(self.mix(square, mark))
    }

    /// The heuristic score for the side to move.
    pub(super) fn static_eval(&mut self) -> i32 {
        let mut sums = self.features[self.features.len() - 1];
        for index in self.features.len() - 1..self.played.len() {
            let end = self.played.get(index + 1).map_or(self.changes.len(), |next| next.2);
            sums = self.features_after(sums, self.played[index].2..end);
            self.features.push(sums);
        }
        let me = self.turn as usize;
        self.network.score([sums[me], sums[1 - me]])
    }

    fn features_after(&self, mut sums: [Features; 2], changes: Range<usize>) -> [Features; 2] {
        for (_, old, new) in &self.changes[changes] {
            for side in 0..2 {
                let (old, new) =
                    (self.network.evaluation(old.mixes[side]), self.network.evaluation(new[side]));
                let (sum, old, new) = (sums[side], old.features, new.features);
                sums[side] =
                    array::from_fn(|it| sum[it].wrapping_add(new[it]).wrapping_sub(old[it]));
            }
        }
        sums
    }

    /// Gives how a square lies to the last move, and to the one before it.
    pub(super) fn relations(&self) -> impl Fn(Square) -> [usize; 2] {
        let place = |square| self.geometry(square).place;
        let earlier = [0, 1].map(|back| self.played.iter().nth_back(back).map(|it| place(it.0)));
        move |square| {
            let to =
                |other: Option<[u8; 2]>| other.map_or(0, |other| relation(place(square), other));
            [to(earlier[0]), to(earlier[1])]
        }
    }

    /// Gives how good a move looks without any search, as a logarithm of its odds of being best.
    pub(super) fn ordering(&self) -> impl Fn(Square) -> i32 {
        let (me, relations) = (self.turn, self.relations());
        let mode = usize::from(self.has(me.other(), Threat::Fork));
        move |square| {
            let ([last, before], nearness) = (relations(square), &self.network.relations);
            let (mine, theirs) = (self.evaluation(square, me), self.evaluation(square, me.other()));
            i32::from(
                mine.as_attack[mode]
                    + theirs.as_defence[mode]
                    + nearness[0][last]
                    + nearness[1][before],
            )
        }
    }

    /// How many moves have been played on this grid.
    pub(super) fn ply(&self) -> usize {
        self.played.len()
    }

    pub(super) fn last_move(&self) -> Option<Square> {
        self.played.last().map(|&(square, ..)| square)
    }

    pub(super) fn hash(&self) -> u64 {
        self.summary.hash ^ (1 + self.turn as u64)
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
        for (square, cell, _) in self.changes.drain(changes..) {
            self.cells[usize::from(square)] = cell;
        }
        self.features.truncate(self.played.len() + 1);
    }

    /// Gives the turn to the other side. Passing again undoes it.
    pub(super) fn pass(&mut self) {
        self.turn = self.turn.other();
    }

    /// The squares on which `mark` would threaten a line by playing on `square`.
    pub(super) fn threats_made_by(&self, square: Square, mark: Mark) -> Bitboard {
        let (reach, mut threats) = (self.reader.reach(), Bitboard::default());
        for LinePosition { line, bit, step } in self.geometry(square).line_positions {
            let marks = self.lines[usize::from(line)];
            let (own, blocked) = (marks[mark as usize] | 1 << bit, marks[mark.other() as usize]);
            let windows = (0..=reach).map(|back| ((2 << reach) - 1) << (u32::from(bit) - back));
            for gap in
                windows.filter(|window| window & blocked == 0).map(|window: u64| window & !own)
            {
                if gap.is_power_of_two() {
                    threats.insert(
                        square.wrapping_add_signed((gap.ilog2() as i16 - i16::from(bit)) * step),
                    );
                }
            }
        }
        threats
    }

    fn put(&mut self, square: Square, mark: Mark) {
        self.toggle(square, mark);
        self.summary.free.toggle(square);
        self.summary.near = self.summary.near | self.geometry(square).near;
        self.summary.hash ^= scramble(2 * u64::from(square) + mark as u64);
    }

    fn toggle(&mut self, square: Square, mark: Mark) {
        for LinePosition { line, bit, .. } in self.geometry(square).line_positions {
            self.lines[usize::from(line)][mark as usize] ^= 1 << bit;
        }
    }

    #[inline(always)]
    fn update_pattern(&mut self, square: Square, direction: usize, line: Line, bit: u32) {
        let (read, old) = (self.reader.read(line, bit), self.cells[usize::from(square)].patterns);
        let shift = 4 * direction;
        let new =
            [0, 1].map(|side| old[side] & !(0xf << shift) | Patterns::from(read[side]) << shift);
        if new != old {
            self.set_patterns(square, new);
        }
    }

    #[inline(always)]
    fn set_patterns(&mut self, square: Square, patterns: [Patterns; 2]) {
        let mixes = [self.mix_of[usize::from(patterns[0])], self.mix_of[usize::from(patterns[1])]];
        let old = std::mem::replace(&mut self.cells[usize::from(square)], Cell { patterns, mixes });
        self.changes.push((square, old, mixes));
        for (side, threats) in self.summary.threats.iter_mut().enumerate() {
            let (old, new) =
                (self.network.evaluation(old.mixes[side]), self.network.evaluation(mixes[side]));
            // The set for `Threat::None` is never read, so its initial value does not matter.
            if old.threat != new.threat {
                threats[old.threat as usize].toggle(square);
                threats[new.threat as usize].toggle(square);
            }
        }
    }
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
            let before = (grid.summary, grid.cells.clone(), grid.static_eval());
            for mark in Mark::BOTH {
                let wins = Vec::from_iter(grid.squares(mark, Threat::Win).iter());
                assert_eq!(wins, position.board().threats(mark));
            }
            let successors = position.successors().filter(|(_, next)| next.turn().is_some());
            for (Move { square, .. }, next) in successors.step_by(7) {
                let mut fresh = Grid::new(&next);
                grid.after(square, |grid| {
                    assert_eq!(grid.static_eval(), fresh.static_eval());
                    assert!((grid.summary, &grid.cells) == (fresh.summary, &fresh.cells));
                });
                assert!((grid.summary, grid.cells.clone(), grid.static_eval()) == before);
            }
        }
    }
}

//! Ultimate, with each small board as a number in base 3. The estimate weighs each side's chances of
//! winning the three boards of each large line. Self-play chose its constants.

use std::{array, sync::LazyLock};

use noughts_rules::{
    Mark, Position, Square,
    ultimate::{LINES, split},
};

use super::node::Node;
use crate::{transposition::scramble, value::Value};

/// A mark adds its place's number to its small board's, twice if it is an O.
const PLACES: [u16; 9] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561];
const STATES: usize = 3_usize.pow(9);
/// How often a side that plays in a small board is assumed to pick its best place there.
const SKILL: f32 = 0.2;
const FREE_CHOICE_POINTS: i32 = 80;
/// Added to both sides' sums, so that a lead counts for less while all lines are far off.
const DAMPING: f32 = 3.0;

static SMALL_BOARDS: LazyLock<Vec<SmallBoard>> = LazyLock::new(|| {
    // A move only raises a board's number, so the boards after it are ready.
    let mut all = vec![SmallBoard::default(); STATES];
    (0..STATES).rev().for_each(|number| all[number] = SmallBoard::of(number, &all));
    all
});

#[derive(Clone, Copy, Default)]
struct SmallBoard {
    /// A bit for each place that can be played. None on a closed board.
    free: u16,
    winner: Option<Mark>,
    /// By mark, its chance to win the board if either side is as likely to play there next.
    chances: [f32; 2],
    /// What those chances count for in the estimate.
    worth: [f32; 2],
    /// The same, by the mark that has been sent there.
    worth_when_sent: [[f32; 2]; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Ultimate {
    table: &'static [SmallBoard],
    boards: [u16; 9],
    sent_to: Option<u8>,
    turn: Mark,
    is_lost: bool,
    moves_left: u8,
    marks_key: u64,
}

impl SmallBoard {
    fn of(number: usize, later: &[Self]) -> Self {
        let digits = PLACES.map(|place| number / usize::from(place) % 3);
        let has_line = |mark: &Mark| {
            LINES.iter().any(|line| line.iter().all(|&it| digits[it] == 1 + *mark as usize))
        };
        let winner = Mark::BOTH.into_iter().find(has_line);
        let free = Vec::from_iter((0..9).filter(|&place| digits[place] == 0 && winner.is_none()));
        let after_a_move_of = |mover: Mark| {
            let side = mover as usize;
            let options = free
                .iter()
                .map(|&place| later[number + (1 + side) * usize::from(PLACES[place])].chances);
            let Some(best) = options
                .clone()
                .max_by(|a, b| (a[side] - a[1 - side]).total_cmp(&(b[side] - b[1 - side])))
            else {
                return Mark::BOTH.map(|mark| f32::from(winner == Some(mark)));
            };
            let mean =
                |mark: usize| options.clone().map(|it| it[mark]).sum::<f32>() / free.len() as f32;
            [0, 1].map(|mark| SKILL * best[mark] + (1.0 - SKILL) * mean(mark))
        };
        let chances_after = Mark::BOTH.map(after_a_move_of);
        let chances =
            [0, 1].map(|mark| f32::midpoint(chances_after[0][mark], chances_after[1][mark]));
        // A near-certain board is worth more than two even ones.
        let worth = |chance: f32| f32::midpoint(chance, chance * chance);
        let when_sent =
            |after: [f32; 2]| [0, 1].map(|mark| worth(after[mark].midpoint(chances[mark])));
        Self {
            free: free.iter().map(|place| 1 << place).sum(),
            winner,
            chances,
            worth: chances.map(worth),
            worth_when_sent: chances_after.map(when_sent),
        }
    }
}

impl Ultimate {
    pub(super) fn of(position: &Position) -> Self {
        let turn = position.turn().unwrap_or(Mark::X);
        let mut node = Self {
            table: &SMALL_BOARDS,
            boards: [0; 9],
            sent_to: None,
            turn,
            is_lost: false,
            moves_left: 0,
            marks_key: 0,
        };
        for mark in Mark::BOTH {
            position.board().squares_with(Some(mark)).for_each(|square| node.put(square, mark));
        }
        node.moves_left = (0..9).map(|small| node.small(small).free.count_ones() as u8).sum();
        let mut open = position.legal_moves().map(|it| split(it.square).0 as u8);
        node.sent_to = open.next().filter(|&first| open.all(|small| small == first));
        node
    }

    #[inline]
    fn small(&self, small: usize) -> &'static SmallBoard {
        &self.table[usize::from(self.boards[small])]
    }

    #[inline]
    fn put(&mut self, square: Square, mark: Mark) {
        let (small, place) = split(square);
        self.boards[small] += (1 + mark as u16) * PLACES[place];
        self.marks_key ^= scramble(2 * u64::from(square) + mark as u64);
    }
}

impl Node for Ultimate {
    const SPEED: u64 = 3;

    #[inline]
    fn known_value(&self) -> Option<Value> {
        if self.is_lost { Some(Value::LOST) } else { (self.moves_left == 0).then_some(Value::Draw) }
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Square)) {
        for small in self.sent_to.map_or(0..9, |small| usize::from(small)..usize::from(small) + 1) {
            let (corner, mut free) = (small / 3 * 27 + small % 3 * 3, self.small(small).free);
            while free != 0 {
                let place = free.trailing_zeros() as usize;
                free &= free - 1;
                visit((corner + place / 3 * 9 + place % 3) as Square);
            }
        }
    }

    #[inline]
    fn after(&self, square: Square) -> Self {
        let ((small, place), mut next) = (split(square), Self { turn: self.turn.other(), ..*self });
        next.put(square, self.turn);
        if next.small(small).free == 0 {
            next.moves_left -= self.small(small).free.count_ones() as u8;
            next.is_lost = LINES
                .iter()
                .any(|line| line.iter().all(|&it| next.small(it).winner == Some(self.turn)));
        } else {
            next.moves_left -= 1;
        }
        next.sent_to = (next.small(place).free != 0).then_some(place as u8);
        next
    }

    #[inline]
    fn evaluate(&self) -> i32 {
        let me = self.turn as usize;
        let mut worth: [_; 9] = array::from_fn(|small| self.small(small).worth);
        if let Some(small) = self.sent_to.map(usize::from) {
            worth[small] = self.small(small).worth_when_sent[me];
        }
        let line =
            |mark: usize, [a, b, c]: [usize; 3]| worth[a][mark] * worth[b][mark] * worth[c][mark];
        let lines = [0, 1].map(|mark| LINES.map(|it| line(mark, it)).iter().sum::<f32>());
        let lead = (lines[me] - lines[1 - me]) / (lines[0] + lines[1] + DAMPING);
        (1000.0 * lead) as i32 + if self.sent_to.is_none() { FREE_CHOICE_POINTS } else { 0 }
    }

    #[inline]
    fn key(&self) -> u64 {
        self.marks_key ^ scramble(200 + self.sent_to.map_or(9, u64::from))
    }

    #[inline]
    fn moves_left(&self) -> i32 {
        self.moves_left.into()
    }
}

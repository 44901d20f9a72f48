//! A board with gravity, as bits. Each column runs upwards and ends in a spare bit, so that no line
//! wraps round into the next.

use noughts_rules::{Mark, Position, Rules, Square};

use super::{bits::Bits, node::Node};
use crate::value::Value;

// A threat is a free square that would complete a line. Self-play chose their points.
const STARTERS_THREAT_POINTS: i32 = 6;
const STARTERS_ODD_THREAT_POINTS: i32 = 14;
const WINNING_THREAT_POINTS: i32 = 70;
const FOLLOWERS_THREAT_POINTS: i32 = 24;

/// What stays the same throughout a game.
pub(super) struct Shape<B> {
    line_length: usize,
    /// The bits of one column.
    stride: u32,
    board: B,
    /// The first, third and so on from the bottom.
    odd_rows: B,
    /// By square.
    bits: Vec<u32>,
    /// By square: how many lines run through it.
    points: Vec<i32>,
    /// By bit.
    squares: Vec<Square>,
}

/// Each pair has the side to move first.
#[derive(Clone, Copy)]
pub(super) struct Gravity<'a, B> {
    shape: &'a Shape<B>,
    marks: [B; 2],
    /// The free squares that would complete a line.
    threats: [B; 2],
    /// The bit above each column's marks.
    tops: B,
    lead_in_points: i32,
    moves_made: i32,
}

impl<B: Bits> Shape<B> {
    /// `None` if the board does not fit in `B`.
    pub(super) fn of(rules: Rules) -> Option<Self> {
        let stride = u32::from(rules.height()) + 1;
        let size = Some(stride * u32::from(rules.width())).filter(|&size| size <= B::CAPACITY)?;
        let mut shape = Self {
            line_length: rules.line_length().into(),
            stride,
            board: B::default(),
            odd_rows: B::default(),
            bits: Vec::new(),
            points: vec![0; rules.square_count().into()],
            squares: vec![0; size as usize],
        };
        for square in 0..rules.square_count() {
            let (column, row) = rules.coordinates(square);
            let level = stride - 2 - row as u32;
            let bit = column as u32 * stride + level;
            shape.bits.push(bit);
            shape.squares[bit as usize] = square;
            shape.board = shape.board | B::single(bit);
            if level.is_multiple_of(2) {
                shape.odd_rows = shape.odd_rows | B::single(bit);
            }
        }
        rules.lines().flatten().for_each(|square| shape.points[usize::from(square)] += 1);
        Some(shape)
    }

    pub(super) fn node(&self, position: &Position) -> Gravity<'_, B> {
        let me = position.turn().unwrap_or(Mark::X);
        let squares = |mark| position.board().squares_with(Some(mark)).map(usize::from);
        let marks = [me, me.other()]
            .map(|mark| squares(mark).fold(B::default(), |all, it| all | B::single(self.bits[it])));
        let points = |mark| squares(mark).map(|square| self.points[square]).sum::<i32>();
        let (taken, bottom) = (marks[0] | marks[1], self.board & !(self.board << 1));
        Gravity {
            shape: self,
            marks,
            threats: marks.map(|marks| self.completions(marks) & !taken),
            tops: (bottom | taken << 1) & !taken,
            lead_in_points: points(me) - points(me.other()),
            moves_made: taken.count(),
        }
    }

    /// The squares that are higher in a column than one of these.
    #[inline]
    fn above(&self, mut squares: B) -> B {
        let mut all = B::default();
        while !squares.is_empty() {
            squares = squares << 1 & self.board;
            all = all | squares;
        }
        all
    }

    /// The squares that lack only themselves for a line of `marks`.
    #[inline]
    fn completions(&self, marks: B) -> B {
        // With a constant length the loops are unrolled.
        match self.line_length {
            4 => self.completions_within::<4>(marks, 4),
            length => self.completions_within::<{ Rules::MAX_SIDE as usize }>(marks, length),
        }
    }

    #[inline(always)]
    fn completions_within<const MAX: usize>(&self, marks: B, length: usize) -> B {
        let mut found = B::default();
        for step in [1, self.stride - 1, self.stride, self.stride + 1] {
            // The squares that have so many marks in a row before them.
            let mut before = [!B::default(); MAX];
            for count in 1..length {
                before[count] = (before[count - 1] & marks) << step;
            }
            let mut after = before[0];
            for count in 0..length {
                found = found | (before[length - 1 - count] & after);
                after = (after & marks) >> step;
            }
        }
        found & self.board
    }
}

impl<B: Bits> Gravity<'_, B> {
    /// The moves after which the other side cannot win at once.
    fn safe_moves(&self) -> B {
        let playable = self.tops & self.shape.board;
        let mut blocks = playable & self.threats[1];
        let moves = match blocks.pop() {
            None => playable,
            Some(only) if blocks.is_empty() => B::single(only),
            Some(_) => B::default(),
        };
        moves & !(self.threats[1] >> 1)
    }
}

impl<B: Bits> Node for Gravity<'_, B> {
    const SPEED: u64 = if B::CAPACITY == 64 { 8 } else { 1 };

    #[inline]
    fn known_value(&self) -> Option<Value> {
        if !(self.threats[0] & self.tops).is_empty() {
            Some(Value::WINS_NOW)
        } else if self.moves_left() == 0 {
            Some(Value::Draw)
        } else {
            self.safe_moves().is_empty().then_some(Value::LOSES_NEXT)
        }
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Square)) {
        let mut moves = self.safe_moves();
        while let Some(bit) = moves.pop() {
            visit(self.shape.squares[bit as usize]);
        }
    }

    #[inline]
    fn after(&self, square: Square) -> Self {
        let (shape, square) = (self.shape, usize::from(square));
        let bit = B::single(shape.bits[square]);
        let [mine, theirs] = [self.marks[0] | bit, self.marks[1]];
        Self {
            shape,
            marks: [theirs, mine],
            threats: [self.threats[1] & !bit, shape.completions(mine) & !(mine | theirs)],
            tops: self.tops ^ bit | bit << 1,
            lead_in_points: -self.lead_in_points - shape.points[square],
            moves_made: self.moves_made + 1,
        }
    }

    /// When the other columns are full, the side that started gets the odd rows of the last one. So its
    /// threat on an odd row wins, unless the follower has one on an even row below.
    #[inline]
    fn evaluate(&self) -> i32 {
        let (starter, odd_rows) = (self.moves_made as usize % 2, self.shape.odd_rows);
        // A threat just above one of the other side's is never reached.
        let [starters, followers] =
            [starter, 1 - starter].map(|side| self.threats[side] & !(self.threats[1 - side] << 1));
        let mut points =
            STARTERS_THREAT_POINTS * starters.count() - FOLLOWERS_THREAT_POINTS * followers.count();
        let odd = starters & odd_rows;
        if !odd.is_empty() {
            let wins = !(odd & !self.shape.above(followers & !odd_rows)).is_empty();
            points +=
                STARTERS_ODD_THREAT_POINTS * odd.count() + WINNING_THREAT_POINTS * i32::from(wins);
        }
        self.lead_in_points + if starter == 0 { points } else { -points }
    }

    #[inline]
    fn key(&self) -> u64 {
        (self.marks[0] | self.tops).key()
    }

    #[inline]
    fn moves_left(&self) -> i32 {
        self.shape.bits.len() as i32 - self.moves_made
    }
}

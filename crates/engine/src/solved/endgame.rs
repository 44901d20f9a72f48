//! Solves a position with few free squares, by asking whether either side can force a line.
//!
//! The search is pruned by the Erdős-Selfridge theorem. Give each line that is still open the
//! weight 2^-n, where n is the marks that it lacks. If the weights sum to less than 1 with the
//! defender to move, or to less than ½ otherwise, the defender can block every line.

use std::{cmp::Reverse, collections::HashMap};

use noughts_rules::{Mark, Position, Square};

use crate::value::Value;

/// A bit for each square that was free at the start.
type Mask = u16;

/// A larger board has more lines through its last squares, and so more to search.
const MAX_FREE_ON_LARGE_BOARD: usize = 12;
/// The weight 1, in fixed point.
const ONE: u32 = 1 << Mask::BITS;

pub(crate) struct Endgame {
    free: Vec<Square>,
    /// By mark: the squares that each of its open lines still lacks.
    lines: [Vec<Mask>; 2],
    cache: HashMap<Attack, bool>,
}

/// A search node: can `attacker` make a line with at most `marks_left` more marks?
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Attack {
    attacker: Mark,
    is_to_move: bool,
    marks_left: u8,
    /// Indexed by mark.
    taken: [Mask; 2],
}

impl Endgame {
    pub(super) fn of(position: &Position) -> Option<Self> {
        let (board, rules) = (position.board(), position.rules());
        let free: Vec<_> = board.squares_with(None).collect();
        if u32::from(rules.square_count()) > Mask::BITS && free.len() > MAX_FREE_ON_LARGE_BOARD {
            return None;
        }
        let lines = Mark::BOTH.map(|mark| {
            (rules.lines())
                .filter(|line| line.iter().all(|&square| board.get(square) != Some(mark.other())))
                .map(|line| bits_where(&free, |square| line.contains(&square)))
                .collect()
        });
        Some(Self { free, lines, cache: HashMap::new() })
    }

    /// The value of a position that nobody has won.
    pub(super) fn value(&mut self, position: &Position) -> Value {
        let Some(me) = position.turn() else { return Value::Draw };
        let taken = self.taken(position);
        let mut quickest = |attacker| {
            let attack =
                |marks_left| Attack { attacker, is_to_move: attacker == me, marks_left, taken };
            let limit = self.still_free(taken).count_ones().div_ceil(2) as u8;
            self.succeeds(attack(limit)).then(|| {
                (1..limit).find(|&marks| self.succeeds(attack(marks))).unwrap_or(limit).into()
            })
        };
        (quickest(me).map(|marks: u16| Value::win_in(2 * marks - 1)))
            .or_else(|| quickest(me.other()).map(|marks| Value::Loss(2 * marks)))
            .unwrap_or(Value::Draw)
    }

    /// The total weight of both sides' open lines through a square.
    pub(super) fn weight(&self, position: &Position, square: Square) -> u32 {
        let (taken, bit) = (self.taken(position), bits_where(&self.free, |free| free == square));
        let lines = Mark::BOTH.into_iter().flat_map(|mark| self.open_lines(mark, taken));
        lines.filter(|line| line & bit != 0).map(weight).sum()
    }

    fn succeeds(&mut self, attack: Attack) -> bool {
        let Attack { attacker, is_to_move, marks_left, taken } = attack;
        let mover = if is_to_move { attacker } else { attacker.other() };
        let lines = self.open_lines(attacker, taken);
        let lines = lines.filter(|line| line.count_ones() <= marks_left.into());
        if lines.clone().map(weight).sum::<u32>() < if is_to_move { ONE / 2 } else { ONE } {
            return false;
        }
        let threat = |mark| self.open_lines(mark, taken).find(|line| line.is_power_of_two());
        if threat(mover).is_some() {
            return is_to_move;
        }
        if let Some(&cached) = self.cache.get(&attack) {
            return cached;
        }

        let options = threat(mover.other()).unwrap_or(self.still_free(taken));
        let mut options: Vec<_> =
            (0..Mask::BITS).map(|index| 1 << index).filter(|bit| options & bit != 0).collect();
        options.sort_by_cached_key(|bit| {
            Reverse(lines.clone().filter(|line| line & bit != 0).map(weight).sum::<u32>())
        });
        drop(lines);
        let mut after = options.into_iter().map(|bit| {
            let marks_left = marks_left - u8::from(is_to_move);
            let mut next = Attack { is_to_move: !is_to_move, marks_left, ..attack };
            next.taken[mover as usize] |= bit;
            next
        });
        let succeeds = |next| self.succeeds(next);
        let answer = if is_to_move { after.any(succeeds) } else { after.all(succeeds) };
        self.cache.insert(attack, answer);
        answer
    }

    /// The missing squares of each line that `mark` could still make.
    fn open_lines(&self, mark: Mark, taken: [Mask; 2]) -> impl Iterator<Item = Mask> + Clone {
        let (own, other) = (taken[mark as usize], taken[mark.other() as usize]);
        let open = self.lines[mark as usize].iter().filter(move |&line| line & other == 0);
        open.map(move |line| line & !own)
    }

    fn taken(&self, position: &Position) -> [Mask; 2] {
        Mark::BOTH.map(|mark| bits_where(&self.free, |it| position.board().get(it) == Some(mark)))
    }

    fn still_free(&self, [x, o]: [Mask; 2]) -> Mask {
        bits_where(&self.free, |_| true) & !(x | o)
    }
}

fn weight(lacking: Mask) -> u32 {
    ONE >> lacking.count_ones()
}

fn bits_where(free: &[Square], holds: impl Fn(Square) -> bool) -> Mask {
    free.iter().rev().fold(0, |bits, &square| bits << 1 | Mask::from(holds(square)))
}

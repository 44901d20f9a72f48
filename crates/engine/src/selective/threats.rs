//! Threat-space search, which proves wins that are forced by a sequence of threats.
//!
//! The attacker tries only promising threats, so a win can be missed. The defender tries every move
//! that could matter, so a win that is found is certain.

use std::{cmp::Reverse, collections::HashMap};

use noughts_rules::Square;

use super::{bitboard::Bitboard, evaluation::Threat, grid::Grid};
use crate::{budget::Budget, value::Value};

/// A first move, and how many moves of both sides the win takes at most.
pub(super) type Win = (Square, u16);

/// The most fork threats in one attack.
pub(super) const MAX_THREAT_DEPTH: u8 = 12;

/// The position's value if a line is made within three moves, which takes no search to see.
pub(super) fn immediate_value(grid: &Grid) -> Option<Value> {
    match quick_win(grid) {
        Some((_, moves)) => Some(Value::win_in(moves)),
        None => blocks(grid).iter().nth(1).map(|_| Value::LOSES_NEXT),
    }
}

/// The squares on which the waiting side threatens a line.
pub(super) fn blocks(grid: &Grid) -> Bitboard {
    grid.squares(grid.turn().other(), Threat::Win)
}

/// A win by making a line now, or by a fork that leaves the other side no line to make first.
pub(super) fn quick_win(grid: &Grid) -> Option<Win> {
    let me = grid.turn();
    if grid.has(me, Threat::Win) {
        return grid.squares(me, Threat::Win).iter().next().map(|square| (square, 1));
    }
    let forks = grid.squares(me, Threat::Fork);
    if forks.is_empty() { None } else { keep_safe(grid, forks).iter().next().map(|it| (it, 3)) }
}

/// The only moves that do not lose to a line or a fork. `None` if the waiting side threatens
/// neither.
pub(super) fn defences(grid: &Grid) -> Option<Bitboard> {
    let me = grid.turn();
    if grid.has(me.other(), Threat::Win) {
        return Some(blocks(grid));
    }
    let forks = grid.squares(me.other(), Threat::Fork);
    if forks.is_empty() {
        return None;
    }
    let stoppers = forks.iter().fold(Bitboard::ALL, |stoppers, fork| {
        let mut spoilers = grid.threats_made_by(fork, me.other());
        spoilers.toggle(fork);
        stoppers & spoilers
    });
    // Threatening a line of one's own postpones the fork.
    Some(stoppers | grid.at_least(me, Threat::Four))
}

/// A victory by continuous fours (VCF): each move threatens a line. Starts on one of `squares`.
pub(super) fn win_by_fours(grid: &mut Grid, squares: Bitboard, budget: &mut Budget) -> Option<Win> {
    if let Some(win) = quick_win(grid) {
        return Some(win);
    }
    let me = grid.turn();
    let fours = if grid.has(me.other(), Threat::Win) {
        keep_safe(grid, grid.at_least(me, Threat::Four))
    } else {
        grid.squares(me, Threat::FourAndMore) & squares
    };
    fours.iter().find_map(|four| {
        budget.spend_node().then_some(())?;
        // Follow up only in line with this four: any other move could as well be played first.
        let follow_ups = grid.geometry(four).in_line;
        let (_, moves) = grid.after(four, |grid| {
            let block = blocks(grid).iter().next()?;
            grid.after(block, |grid| win_by_fours(grid, follow_ups, budget))
        })?;
        Some((four, moves + 2))
    })
}

fn sort_best_first(grid: &Grid, squares: &mut [Square]) {
    let ordering = grid.ordering();
    squares.sort_by_key(|&square| Reverse(ordering(square)));
}

/// The subset of `squares` that leaves the waiting side no line to make.
fn keep_safe(grid: &Grid, squares: Bitboard) -> Bitboard {
    let blocks = blocks(grid);
    match blocks.iter().take(2).count() {
        0 => squares,
        1 => squares & blocks,
        _ => Bitboard::default(),
    }
}

/// Caches its results by position, so use each `Prover` with only one grid.
#[derive(Default)]
pub(super) struct Prover {
    wins: HashMap<u64, Win>,
    /// By position, the depth at which no win was found.
    failures: HashMap<u64, u8>,
}

impl Prover {
    /// A win for the side to move, by iterative deepening.
    pub(super) fn find_win(&mut self, grid: &mut Grid, budget: &mut Budget) -> Option<Win> {
        (0..=MAX_THREAT_DEPTH).find_map(|depth| self.attack(grid, depth, None, budget))
    }

    /// What can be proved of the position with attacks of that depth, by either side.
    pub(super) fn value(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        budget: &mut Budget,
    ) -> Option<Value> {
        (self.attack(grid, depth, None, budget).map(|(_, moves)| Value::win_in(moves)))
            .or_else(|| self.defend(grid, depth, None, budget).map(Value::Loss))
    }

    /// An attack under way stays within `zone`, the squares in line with its earlier moves.
    fn attack(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        zone: Option<Bitboard>,
        budget: &mut Budget,
    ) -> Option<Win> {
        let hash = grid.hash();
        if let Some(win) = quick_win(grid).or_else(|| self.wins.get(&hash).copied()) {
            return Some(win);
        }
        if self.failures.get(&hash).is_some_and(|&failed| failed >= depth) || !budget.spend_node() {
            return None;
        }
        let me = grid.turn();
        let win = win_by_fours(grid, Bitboard::ALL, budget).or_else(|| {
            let (squares, depth) = if grid.has(me.other(), Threat::Win) {
                (keep_safe(grid, grid.free()), depth)
            } else {
                let depth = depth.checked_sub(1)?;
                let threats = grid.at_least(me, Threat::Three) & !grid.squares(me, Threat::Four);
                let allowed = defences(grid).or(zone).unwrap_or(Bitboard::ALL);
                (threats & allowed, depth)
            };
            let mut squares = Vec::from_iter(squares.iter());
            sort_best_first(grid, &mut squares);
            squares.into_iter().find_map(|square| {
                let zone = Some(zone.unwrap_or_default() | grid.geometry(square).in_line);
                let moves = grid.after(square, |grid| self.defend(grid, depth, zone, budget))?;
                Some((square, moves + 1))
            })
        });
        match win {
            Some(win) => _ = self.wins.insert(hash, win),
            None if budget.is_spent() => {}
            None => _ = self.failures.insert(hash, depth),
        }
        win
    }

    /// How long the side to move can hold out at most, if it is proved to lose.
    fn defend(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        zone: Option<Bitboard>,
        budget: &mut Budget,
    ) -> Option<u16> {
        const MOVES_TO_LOSE_BY_FORK: u16 = 4;
        match immediate_value(grid) {
            Some(Value::Loss(moves)) => return Some(moves),
            Some(_) => return None,
            None => budget.spend_node().then_some(())?,
        }
        let mut defences = Vec::from_iter(defences(grid)?.iter());
        sort_best_first(grid, &mut defences);
        defences.into_iter().try_fold(MOVES_TO_LOSE_BY_FORK, |longest, square| {
            let (_, moves) = grid.after(square, |grid| self.attack(grid, depth, zone, budget))?;
            Some(longest.max(moves + 1))
        })
    }
}

//! Proves wins that are forced by threats.
//!
//! The attacker tries only promising threats, so a win can be missed. The defender tries every move
//! that could matter, so a win that is found is certain.

use std::{cmp::Reverse, collections::HashMap};

use noughts_rules::Square;

use super::{grid::Grid, squares::Squares, worth::Threat};
use crate::{effort::Effort, value::Value};

/// A first move, and how many moves of both sides the win takes at most.
pub(super) type Win = (Square, u16);

/// The most threats of a fork in one attack.
pub(super) const DEEPEST: u8 = 12;

/// The position's value if a line comes within three moves, which takes no search to see.
pub(super) fn at_a_glance(grid: &Grid) -> Option<Value> {
    match quick_win(grid) {
        Some((_, moves)) => Some(Value::win_in(moves)),
        None => blocks(grid).iter().nth(1).map(|_| Value::LOSES_NEXT),
    }
}

/// The squares on which the waiting side threatens a line.
pub(super) fn blocks(grid: &Grid) -> Squares {
    grid.squares(grid.turn().other(), Threat::Win)
}

/// A line, or a fork that leaves the other side none.
pub(super) fn quick_win(grid: &Grid) -> Option<Win> {
    let me = grid.turn();
    if grid.has(me, Threat::Win) {
        return grid.squares(me, Threat::Win).iter().next().map(|square| (square, 1));
    }
    let forks = grid.squares(me, Threat::Fork);
    if forks.is_empty() { None } else { unless_forced(grid, forks).iter().next().map(|it| (it, 3)) }
}

/// The only moves that do not lose to a line or a fork: none if the waiting side is ready for
/// neither.
pub(super) fn defences(grid: &mut Grid) -> Option<Squares> {
    let me = grid.turn();
    if grid.has(me.other(), Threat::Win) {
        return Some(blocks(grid));
    }
    let forks = grid.squares(me.other(), Threat::Fork);
    if forks.is_empty() {
        return None;
    }
    grid.pass();
    let stoppers = forks.iter().fold(Squares::ALL, |stoppers, fork| {
        let mut spoilers = grid.threats_made_by(fork);
        spoilers.toggle(fork);
        stoppers & spoilers
    });
    grid.pass();
    // A threat of one's own puts the fork off.
    Some(stoppers | grid.at_least(me, Threat::Four))
}

/// A win by threatening a line with every move, starting on one of `squares`.
pub(super) fn win_by_fours(grid: &mut Grid, squares: Squares, effort: &mut Effort) -> Option<Win> {
    if let Some(win) = quick_win(grid) {
        return Some(win);
    }
    let me = grid.turn();
    let fours = if grid.has(me.other(), Threat::Win) {
        unless_forced(grid, grid.at_least(me, Threat::Four))
    } else {
        grid.squares(me, Threat::FourAndMore) & squares
    };
    fours.iter().find_map(|four| {
        effort.step().then_some(())?;
        // Only what this four makes possible: anything else could as well be played first.
        let follow_ups = grid.place(four).star;
        let (_, moves) = grid.after(four, |grid| {
            let block = blocks(grid).iter().next()?;
            grid.after(block, |grid| win_by_fours(grid, follow_ups, effort))
        })?;
        Some((four, moves + 2))
    })
}

/// Those of `squares` that leave the waiting side no line to make.
fn unless_forced(grid: &Grid, squares: Squares) -> Squares {
    let blocks = blocks(grid);
    match blocks.iter().take(2).count() {
        0 => squares,
        1 => squares & blocks,
        _ => Squares::default(),
    }
}

/// Remembers what it has found, between questions about one grid.
#[derive(Default)]
pub(super) struct Prover {
    wins: HashMap<u64, Win>,
    /// The depth at which none was found.
    failures: HashMap<u64, u8>,
}

impl Prover {
    /// A win for the side to move, looked for ever deeper.
    pub(super) fn find_win(&mut self, grid: &mut Grid, effort: &mut Effort) -> Option<Win> {
        (0..=DEEPEST).find_map(|depth| self.attack(grid, depth, None, effort))
    }

    /// What can be proved of the position with attacks of that depth, by either side.
    pub(super) fn value(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        effort: &mut Effort,
    ) -> Option<Value> {
        (self.attack(grid, depth, None, effort).map(|(_, moves)| Value::win_in(moves)))
            .or_else(|| self.defend(grid, depth, None, effort).map(Value::Loss))
    }

    /// Once an attack has begun, it stays in line with its own earlier moves, the `theatre`.
    fn attack(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        theatre: Option<Squares>,
        effort: &mut Effort,
    ) -> Option<Win> {
        let hash = grid.hash();
        if let Some(win) = quick_win(grid).or_else(|| self.wins.get(&hash).copied()) {
            return Some(win);
        }
        if self.failures.get(&hash).is_some_and(|&failed| failed >= depth) || !effort.step() {
            return None;
        }
        let me = grid.turn();
        let win = win_by_fours(grid, Squares::ALL, effort).or_else(|| {
            let (squares, depth) = if grid.has(me.other(), Threat::Win) {
                (unless_forced(grid, grid.free()), depth)
            } else {
                let depth = depth.checked_sub(1)?;
                let threats = grid.at_least(me, Threat::Three) & !grid.squares(me, Threat::Four);
                let allowed = defences(grid).or(theatre).unwrap_or(Squares::ALL);
                (threats & allowed, depth)
            };
            let mut squares = Vec::from_iter(squares.iter());
            squares.sort_by_key(|&square| Reverse(grid.worth(square, me).when_waiting));
            squares.into_iter().find_map(|square| {
                let theatre = Some(theatre.unwrap_or_default() | grid.place(square).star);
                let moves = grid.after(square, |grid| self.defend(grid, depth, theatre, effort))?;
                Some((square, moves + 1))
            })
        });
        match win {
            Some(win) => _ = self.wins.insert(hash, win),
            None if effort.is_spent() => {}
            None => _ = self.failures.insert(hash, depth),
        }
        win
    }

    /// How long the side to move can hold out at most, if it is proved to lose.
    fn defend(
        &mut self,
        grid: &mut Grid,
        depth: u8,
        theatre: Option<Squares>,
        effort: &mut Effort,
    ) -> Option<u16> {
        const FORKED: u16 = 4;
        match at_a_glance(grid) {
            Some(Value::Loss(moves)) => return Some(moves),
            Some(_) => return None,
            None => effort.step().then_some(())?,
        }
        let me = grid.turn();
        let mut defences = Vec::from_iter(defences(grid)?.iter());
        defences.sort_by_key(|&square| Reverse(grid.worth(square, me.other()).when_waiting));
        defences.into_iter().try_fold(FORKED, |longest, square| {
            let (_, moves) =
                grid.after(square, |grid| self.attack(grid, depth, theatre, effort))?;
            Some(longest.max(moves + 1))
        })
    }
}

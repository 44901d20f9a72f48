//! Alpha-beta search with iterative deepening, until the budget is spent. Poor-looking moves are
//! pruned, so even its wins and losses are estimates: only [`threats`](super::threats) has proofs.
//!
//! The margins were tuned together by self-play. Singular extensions, and more depth for threats,
//! gained nothing there.

use noughts_rules::Square;

use super::{
    bitboard::Bitboard,
    evaluation::{ORDER_SCALE, Threat},
    grid::Grid,
    history::History,
    threats::{blocks, defences, immediate_value, win_by_fours},
};
use crate::{
    budget::Budget,
    score::{self, WIN_SCORE, WIN_THRESHOLD, is_decisive, score_of},
    transposition::{Entry, TranspositionTable},
    value::Value,
};

/// Depth is counted in fractions of a ply, so that a likely move can cost less than an unlikely one.
const PLY: i32 = 16;
const MAX_PLIES: i32 = 80;
const MAX_ESTIMATE: i32 = 5000;
/// The first guess at how far the next iteration's score is from the last.
const ASPIRATION_MARGIN: i32 = 40;
/// The most nodes for one search of continuous fours.
const NODES_FOR_FOURS: u64 = 50;
/// The depth that a side gets back when it has to defend.
const DEFENCE_EXTENSION: i32 = 9;
/// The depth that later moves lose when the mover's score has not risen since its last turn.
const STAGNATION_REDUCTION: i32 = 6;
/// More than a board has squares.
const MAX_GAME_LENGTH: usize = 512;

pub(super) struct Search<'a, 'b> {
    grid: &'a mut Grid,
    table: &'a mut TranspositionTable,
    budget: &'a mut Budget<'b>,
    /// The moves still to try at each level, as one stack: the ordering score, and below it the square.
    moves: Vec<i32>,
    history: History,
    /// The static score at each ply of the current line.
    evals: [i32; MAX_GAME_LENGTH],
}

/// What a move is searched with.
#[derive(Clone, Copy)]
struct Window {
    depth: i32,
    alpha: i32,
    beta: i32,
}

impl<'a, 'b> Search<'a, 'b> {
    pub(super) fn new(
        grid: &'a mut Grid,
        table: &'a mut TranspositionTable,
        budget: &'a mut Budget<'b>,
    ) -> Self {
        Self {
            grid,
            table,
            budget,
            moves: Vec::new(),
            history: History::new(),
            evals: [0; MAX_GAME_LENGTH],
        }
    }

    /// Moves the best of `squares` to the front, and gives its score. They should start well ordered.
    pub(super) fn iterative_deepening(mut self, squares: &mut [Square]) -> i32 {
        let mut score = self.grid.static_eval().clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        for depth in (1..=MAX_PLIES).map(|plies| plies * PLY) {
            // An aspiration window: a narrow guess round the last score, widened if it fails.
            let mut margin = if depth < 4 * PLY { WIN_SCORE } else { ASPIRATION_MARGIN };
            loop {
                let (alpha, beta) =
                    ((score - margin).max(-WIN_SCORE), (score + margin).min(WIN_SCORE));
                let Some(found) = self.search_root(squares, Window { depth, alpha, beta }) else {
                    return score;
                };
                (score, margin) = (found, margin * 2);
                if alpha < score && score < beta || score > WIN_THRESHOLD {
                    break;
                }
            }
            if is_decisive(score) || squares.len() == 1 {
                break;
            }
        }
        score
    }

    /// `None` if the budget ran out.
    fn search_root(&mut self, squares: &mut [Square], window: Window) -> Option<i32> {
        let odds = Vec::from_iter(squares.iter().copied().map(self.grid.ordering()));
        let (top, mut best) = (*odds.iter().max()?, -WIN_SCORE);
        for (index, odds) in odds.into_iter().enumerate() {
            let alpha = window.alpha.max(best);
            let reduction = reduction(index, top - odds, window).max(0);
            let score = self.try_move(squares[index], index, reduction, Window { alpha, ..window });
            if self.budget.is_spent() {
                return None;
            }
            best = best.max(score);
            if score > alpha {
                squares[..=index].rotate_right(1);
            }
            if score >= window.beta {
                break;
            }
        }
        Some(best)
    }

    /// The score for the side to move, exact if it is between `alpha` and `beta`.
    fn negamax(&mut self, window @ Window { mut depth, alpha, beta }: Window) -> i32 {
        let me = self.grid.turn();
        if let Some(value) = immediate_value(self.grid) {
            return score_of(value);
        }
        if !self.budget.spend_node() || self.grid.free().is_empty() {
            return 0;
        }
        if let Some(block) = blocks(self.grid).iter().next() {
            return self.score_after(block, window);
        }
        if self.grid.has(me, Threat::DoubleThree)
            && self.grid.at_least(me.other(), Threat::Four).is_empty()
        {
            return score_of(Value::win_in(5));
        }

        let eval = self.grid.static_eval().clamp(-MAX_ESTIMATE, MAX_ESTIMATE);
        let (is_threatened, is_pv_node) =
            (self.grid.has(me.other(), Threat::Fork), beta - alpha > 1);
        let ply = self.grid.ply();
        self.evals[ply] = eval;
        if depth <= 0 {
            return if eval >= beta { eval } else { self.score_by_fours().unwrap_or(eval) };
        }
        // Futility pruning and razoring: too few moves are left to bring the score back to the window.
        if !is_pv_node
            && !is_threatened
            && !is_decisive(beta)
            && eval - futility_margin(depth) >= beta
        {
            return eval;
        }
        if !is_pv_node && eval + razoring_margin(depth) <= alpha {
            return self.score_by_fours().unwrap_or(eval);
        }

        let hash = self.grid.hash();
        let entry = self.table.get(hash);
        if let Some(score) =
            entry.filter(|_| !is_pv_node).and_then(|it| it.cutoff(depth, alpha, beta))
        {
            return score;
        }
        if entry.is_none() {
            if let Some(score) = self.score_by_fours() {
                return score;
            }
            if depth >= 4 * PLY {
                depth -= PLY / 2;
            }
        }
        // Null-move pruning, which is sound because an extra mark never hurts its side.
        if !is_pv_node && !is_threatened && depth >= 3 * PLY && eval >= beta && !is_decisive(beta) {
            self.grid.pass();
            let score = -self.negamax(Window {
                depth: depth - 4 * PLY - depth / 4,
                alpha: -beta,
                beta: -alpha,
            });
            self.grid.pass();
            if score >= beta {
                return score.min(MAX_ESTIMATE);
            }
        }

        let is_improving = eval > ply.checked_sub(2).map_or(0, |earlier| self.evals[earlier]);
        let (best, square) = self.try_moves(Window { depth, ..window }, entry, is_improving);
        if best >= beta {
            self.history.note_cutoff(self.grid, square, depth);
        }
        if !self.budget.is_spent() {
            self.table.put(hash, best, [alpha, beta], depth, square);
        }
        best
    }

    fn try_moves(
        &mut self,
        mut window: Window,
        entry: Option<Entry>,
        is_improving: bool,
    ) -> (i32, Square) {
        let (Window { depth, alpha, beta }, defences) = (window, defences(self.grid));
        let mut squares = defences.unwrap_or_else(|| self.grid.candidates());
        if defences.is_some() {
            window.depth += DEFENCE_EXTENSION;
        }
        let mut best = (score_of(Value::LOSES_AFTER_NEXT), 0);
        let mut tried = 0;
        // The table's move often settles the position, and then no other is even listed.
        if let Some(first) = entry.map(|it| it.best).filter(|&it| squares.contains(it)) {
            squares.toggle(first);
            (best, tried) = ((self.try_move(first, 0, 0, window), first), 1);
            if best.0 >= beta {
                return best;
            }
        }

        let start = self.moves.len();
        {
            let (ordering, bonus) = (self.grid.ordering(), self.history.bonus(self.grid));
            let pack = |square| (ordering(square) + bonus(square)) << 16 | i32::from(square);
            self.moves.extend(squares.iter().map(pack));
        }
        let top = self.moves[start..].iter().max().map_or(0, |packed| packed >> 16);
        // Move-count pruning: a deeper search tries more moves, and less likely ones.
        let max_moves = (3 + 3 * depth / (2 * PLY)) as usize;
        let max_shortfall = (28 + 9 * depth / PLY) * ORDER_SCALE / 16;
        let stagnation = if is_improving { 0 } else { STAGNATION_REDUCTION };
        while best.0 < beta
            && let Some((odds, square)) = self.take_best(start)
        {
            // A lost position gets more tries, so that a loss is seldom believed wrongly.
            let is_late = tried >= max_moves || top - odds > max_shortfall;
            if is_late && best.0 > -WIN_THRESHOLD || defences.is_none() && tried >= 3 * max_moves {
                break;
            }
            let reduction = (reduction(tried, top - odds, window) + stagnation).max(0);
            let score = self.try_move(
                square,
                tried,
                reduction,
                Window { alpha: alpha.max(best.0), ..window },
            );
            if score > best.0 {
                best = (score, if score > alpha || tried == 0 { square } else { best.1 });
            }
            if score <= alpha {
                self.history.note_failure(self.grid, square, depth);
            }
            tried += 1;
        }
        self.moves.truncate(start);
        best
    }

    /// Most positions need only a move or two, so sorting them all would be a waste.
    fn take_best(&mut self, start: usize) -> Option<(i32, Square)> {
        let best = self.moves[start..].iter().copied().max()?;
        let index = self.moves[start..].iter().position(|&it| it == best)?;
        self.moves.swap_remove(start + index);
        Some((best >> 16, best as Square))
    }

    /// Principal variation search with late move reductions: each move after the first gets a
    /// shallower null-window search, and a full one only if it beats `alpha`.
    fn try_move(&mut self, square: Square, index: usize, reduction: i32, window: Window) -> i32 {
        let Window { alpha, beta, .. } = window;
        let depth = window.depth - PLY;
        if index > 0 {
            let mut score = self
                .score_after(square, Window { depth: depth - reduction, alpha, beta: alpha + 1 });
            if score > alpha && reduction > 0 {
                score = self.score_after(square, Window { depth, alpha, beta: alpha + 1 });
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        self.score_after(square, Window { depth, alpha, beta })
    }

    fn score_after(&mut self, square: Square, Window { depth, alpha, beta }: Window) -> i32 {
        self.grid.play(square);
        let score =
            score::of_move(alpha, beta, |alpha, beta| self.negamax(Window { depth, alpha, beta }));
        self.grid.undo();
        score
    }

    fn score_by_fours(&mut self) -> Option<i32> {
        let fours = |budget: &mut Budget| win_by_fours(self.grid, Bitboard::ALL, budget);
        self.budget
            .with_limit(NODES_FOR_FOURS, fours)
            .map(|(_, moves)| score_of(Value::win_in(moves)))
    }
}

/// How far the other side could lower a score within that depth.
fn futility_margin(depth: i32) -> i32 {
    64 * depth / PLY + depth * depth / 128
}

/// How far the mover could raise a score within that depth, other than by continuous fours.
fn razoring_margin(depth: i32) -> i32 {
    112 + 80 * depth / PLY
}

/// How much less depth a move gets for coming late, and for looking worse than the best.
fn reduction(index: usize, shortfall: i32, window: Window) -> i32 {
    let late = ((index + 1).ilog2() * (window.depth.max(0) / PLY + 1).ilog2()) as i32;
    let relief = if window.beta - window.alpha > 1 { 3 * PLY / 4 } else { 0 };
    4 + 4 * late + 7 * shortfall / ORDER_SCALE - relief
}

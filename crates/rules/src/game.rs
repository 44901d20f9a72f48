use crate::{Draw, IllegalMove, InvalidPosition, Mark, Move, Position, Rules};

/// A position with its history, which the draws by repetition and by move limit need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    first: Mark,
    moves: Vec<Move>,
    position: Position,
    /// A key for each position so far. Empty unless a position can repeat.
    position_keys: Vec<u64>,
}

impl Game {
    /// A game that has this many moves and no line is a draw.
    pub const MAX_MOVES: usize = 1000;

    pub fn new(rules: Rules, first: Mark) -> Self {
        Position::new(rules, first).into()
    }

    /// Reads a game in progress from its board and its last moves, oldest first, with which its record
    /// then starts.
    pub fn resume(
        rules: Rules,
        board: &str,
        turn: Mark,
        recent: &[Move],
    ) -> Result<Self, InvalidPosition> {
        let now = Position::read(rules, board, turn)?;
        now.check_memory(recent)?;
        let replay = || {
            recent.iter().all(|played| played.is_on_board(rules)).then_some(())?;
            let (earlier, moves) = now.board().play().rewind(now.board(), recent);
            let first = if moves.len() % 2 == 0 { turn } else { turn.other() };
            let mut game = Self::from(Position::of(earlier, first).ok()?);
            moves.into_iter().try_for_each(|played| game.play(played).map(drop)).ok()?;
            let is_the_same = game.position.board().differences(now.board()).next().is_none();
            is_the_same.then_some(game)
        };
        let game = if recent.is_empty() {
            now.clone().into()
        } else {
            replay().ok_or(InvalidPosition::OtherMoves)?
        };
        if game.position.turn().is_some() { Ok(game) } else { Err(InvalidPosition::Over) }
    }

    /// The moves that [`resume`](Self::resume) needs.
    pub fn recent_moves(&self) -> &[Move] {
        let board = self.position.board();
        let can_repeat = board.rules().variant().can_repeat();
        let count = if can_repeat { usize::MAX } else { board.play().moves_remembered() };
        &self.moves[self.moves.len().saturating_sub(count)..]
    }

    /// Who moved first.
    pub fn first(&self) -> Mark {
        self.first
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The [keys](Position::repetition_key) of the positions that have come twice, and would now draw.
    pub fn repeated_keys(&self) -> Vec<u64> {
        let mut keys = self.position_keys.clone();
        keys.sort_unstable();
        keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
    }

    /// Plays a move for the side to move, and gives it as it is recorded. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<Move, IllegalMove> {
        let played = self.position.play(played)?;
        self.moves.push(played);
        if let Some(key) = self.position.repetition_key() {
            self.position_keys.push(key);
            if self.times_seen() == 3 {
                self.position.declare_draw(Draw::Repetition);
            } else if self.moves.len() == Self::MAX_MOVES {
                self.position.declare_draw(Draw::MoveLimit);
            }
        }
        Ok(played)
    }

    fn times_seen(&self) -> usize {
        let keys = &self.position_keys;
        keys.last().map_or(1, |now| keys.iter().filter(|&then| then == now).count())
    }
}

/// A game whose record starts at this position.
impl From<Position> for Game {
    fn from(position: Position) -> Self {
        let (first, keys) = (position.turn().unwrap_or(Mark::X), position.repetition_key());
        Self { first, moves: Vec::new(), position, position_keys: Vec::from_iter(keys) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::{Movement, Outcome};

    fn with_all_pieces_down() -> Game {
        let mut game = Game::new(Rules::three_pieces(Movement::Anywhere), Mark::X);
        [0, 1, 2, 3, 7, 8].into_iter().for_each(|square| _ = game.play(Move::to(square)).unwrap());
        game
    }

    #[test]
    fn the_third_time_that_a_position_comes_is_a_draw() {
        let mut game = with_all_pieces_down();
        let round = [(0, 5), (1, 6), (5, 0), (6, 1)].map(|(from, to)| Move::slide(from, to));
        for (index, played) in round.into_iter().chain(round).enumerate() {
            assert_eq!(
                (game.position().outcome(), game.repeated_keys().len()),
                (None, index.saturating_sub(3))
            );
            game.play(played).unwrap();
        }
        assert_eq!(game.position().outcome(), Some(Outcome::Draw(Draw::Repetition)));
        assert_eq!(game.play(round[0]), Err(IllegalMove::GameOver));
    }

    #[test]
    fn the_same_board_with_the_other_side_to_move_is_another_position() {
        let mut game = with_all_pieces_down();
        let board = game.position().board().clone();
        for (from, to) in [(0, 5), (1, 6), (5, 4), (6, 1), (4, 0)] {
            game.play(Move::slide(from, to)).unwrap();
        }
        assert_eq!((game.position().board(), game.repeated_keys()), (&board, vec![]));
    }

    #[test]
    fn move_one_thousand_is_a_draw() {
        let (mut game, mut visits) = (with_all_pieces_down(), HashMap::new());
        while game.position().outcome().is_none() {
            let (played, next) = (game.position().successors())
                .filter(|(_, next)| next.outcome().is_none())
                .min_by_key(|(_, next)| visits.get(next).copied())
                .unwrap();
            *visits.entry(next).or_insert(0) += 1;
            game.play(played).unwrap();
        }
        assert_eq!(game.position().outcome(), Some(Outcome::Draw(Draw::MoveLimit)));
        assert_eq!(game.moves().len(), 1000);
    }
}

use crate::{Draw, IllegalMove, Mark, Move, Position, Rules};

/// A position with its history, which the draws by repetition and by move limit need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    first: Mark,
    moves: Vec<Move>,
    position: Position,
    /// A key for each position so far. Empty unless pieces move, as only then can one repeat.
    position_keys: Vec<u32>,
}

impl Game {
    /// A game that has this many moves and no line is a draw.
    pub const MAX_MOVES: usize = 1000;

    pub fn new(rules: Rules, first: Mark) -> Self {
        Self {
            first,
            moves: Vec::new(),
            position: Position::new(rules, first),
            position_keys: Vec::new(),
        }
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

    /// Whether the current position has occurred before, so that its next occurrence is a draw.
    pub fn has_repeated(&self) -> bool {
        self.times_seen() > 1
    }

    /// Plays a move for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        self.position.play(played)?;
        self.moves.push(played);
        if let (Some(turn), Some(_)) = (self.position.turn(), self.position.rules().movement()) {
            let digit = |square| self.position.board().get(square).map_or(2, |mark| mark as u32);
            self.position_keys
                .push((0..9).fold(turn as u32, |code, square| code * 3 + digit(square)));
            if self.times_seen() == 3 {
                self.position.declare_draw(Draw::Repetition);
            } else if self.moves.len() == Self::MAX_MOVES {
                self.position.declare_draw(Draw::MoveLimit);
            }
        }
        Ok(())
    }

    fn times_seen(&self) -> usize {
        let keys = &self.position_keys;
        keys.last().map_or(1, |now| keys.iter().filter(|&then| then == now).count())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::{Movement, Outcome};

    fn with_all_pieces_down() -> Game {
        let mut game = Game::new(Rules::three_pieces(Movement::Anywhere), Mark::X);
        [0, 1, 2, 3, 7, 8].into_iter().for_each(|square| game.play(Move::to(square)).unwrap());
        game
    }

    #[test]
    fn the_third_time_that_a_position_comes_is_a_draw() {
        let mut game = with_all_pieces_down();
        let round = [(0, 5), (1, 6), (5, 0), (6, 1)].map(|(from, to)| Move::slide(from, to));
        for (index, played) in round.into_iter().chain(round).enumerate() {
            assert_eq!((game.position().outcome(), game.has_repeated()), (None, index >= 4));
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
        assert_eq!((game.position().board(), game.has_repeated()), (&board, false));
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

//! Plays five in a row over the Gomocup protocol, for matches against other engines.

use std::{
    error::Error,
    io,
    time::{Duration, Instant},
};

use noughts_engine::Strength;
use noughts_rules::{Mark, Position, Rules};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The state of a Gomocup session, in which the engine plays X.
struct Session {
    rules: Rules,
    board: Vec<u8>,
    turn_timeout: Duration,
}

fn main() -> Fallible<()> {
    let mut session = Session {
        rules: Rules::CLASSIC,
        board: Vec::new(),
        turn_timeout: Duration::from_millis(200),
    };
    for line in io::stdin().lines() {
        match line?.trim().split([' ', ',']).collect::<Vec<_>>()[..] {
            ["START", side] => {
                session.rules = Rules::new(side.parse()?, side.parse()?, 5)
                    .map_err(|why| format!("{why:?}"))?;
                session.board = vec![b'.'; session.rules.square_count().into()];
                println!("OK");
            }
            ["INFO", "timeout_turn", millis] => {
                session.turn_timeout = Duration::from_millis(millis.parse()?)
            }
            ["INFO", ..] | [""] => {}
            ["BOARD"] => session.board.fill(b'.'),
            ["TURN", column, row] => {
                session.put(column, row, b'O')?;
                session.answer()?;
            }
            [column, row, whose] => {
                session.put(column, row, if whose == "1" { b'X' } else { b'O' })?
            }
            ["BEGIN" | "DONE"] => session.answer()?,
            ["END"] => break,
            _ => println!("UNKNOWN"),
        }
    }
    Ok(())
}

impl Session {
    fn put(&mut self, column: &str, row: &str, letter: u8) -> Fallible<()> {
        let square = self.rules.square_at(column.parse()?, row.parse()?);
        *square.and_then(|it| self.board.get_mut(usize::from(it))).ok_or("off the board")? = letter;
        Ok(())
    }

    fn answer(&mut self) -> Fallible<()> {
        let deadline = Instant::now() + self.turn_timeout;
        let position = Position::parse(self.rules, str::from_utf8(&self.board)?, Mark::X)
            .map_err(|why| format!("{why:?}"))?;
        let chosen =
            Strength::Best.choose(&position, &mut rand::rng(), &|| Instant::now() >= deadline);
        let square = chosen.ok_or("the game is over")?.square;
        self.board[usize::from(square)] = b'X';
        let (column, row) = self.rules.coordinates(square);
        println!("{column},{row}");
        Ok(())
    }
}

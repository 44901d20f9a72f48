//! The engine's side of `bench/duel.py`. It answers each line `RULES_KEY;QUESTION;SQUARES`, where the
//! squares are the moves so far. The question is the milliseconds for a move, `coach` for what is proved
//! in the time of one, or `rules` for the outcome and the legal moves.

use std::{
    error::Error,
    io,
    time::{Duration, Instant},
};

use noughts_engine::{Strength, coach};
use noughts_rules::{Game, Mark, Move, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let line = line?;
        let [key, millis, squares] = Vec::from_iter(line.split(';'))[..] else {
            return Err("a line has three parts".into());
        };
        let mut game = Game::new(Rules::from_key(key).ok_or("no such rules")?, Mark::X);
        for square in squares.split_whitespace() {
            game.play(Move::to(square.parse()?)).map_err(|why| format!("{why:?}"))?;
        }
        let position = game.position();
        match millis {
            "rules" => {
                let squares =
                    Vec::from_iter(position.legal_moves().map(|it| it.square.to_string()));
                println!("{:?};{}", position.outcome(), squares.join(" "));
            }
            "coach" => {
                let deadline = Instant::now() + Duration::from_millis(195);
                let analysis = coach::analyze(&game, &|| Instant::now() >= deadline);
                println!("{:?}", analysis.ok_or("the game is over")?.verdict);
            }
            _ => {
                let deadline = Instant::now() + Duration::from_millis(millis.parse()?);
                let chosen =
                    Strength::Best.choose(&game, &mut rand::rng(), &|| Instant::now() >= deadline);
                println!("{}", chosen.ok_or("the game is over")?.square);
            }
        }
    }
    Ok(())
}

//! Makes `src/selective/weights.bin` by self-play. docs/opponents.md has the recipe.

use std::{env, error::Error, fs, io};

use noughts_engine::tuning::{Player, first_weights, fit};

const USAGE: &str = "usage: tune first WEIGHTS | play WEIGHTS NODES FIRST_SEED GAMES >GAMES_FILE | \
                     fit WEIGHTS EPOCHS <GAMES_FILE | compare WEIGHTS OTHER_WEIGHTS NODES PAIRS";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["first", path] => fs::write(path, first_weights())?,
        ["play", path, nodes, first, games] => {
            let player = Player::new(&fs::read(path)?, nodes.parse()?);
            (first.parse()?..)
                .take(games.parse()?)
                .for_each(|seed| println!("{}", player.play(player, seed)));
        }
        ["fit", path, epochs] => {
            let games = io::stdin().lines().map(|line| Ok(line?.parse()?));
            let games = games.collect::<Result<Vec<_>, Box<dyn Error>>>()?;
            let report =
                |[score, order]: [f32; 2]| eprintln!("losses: score {score:.5}, order {order:.4}");
            fs::write(path, fit(&games, epochs.parse()?, report))?;
        }
        ["compare", path, other, nodes, pairs] => {
            let (ours, theirs) = (fs::read(path)?, fs::read(other)?);
            compare(
                Player::new(&ours, nodes.parse()?),
                Player::new(&theirs, nodes.parse()?),
                pairs.parse()?,
            );
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// Plays each opening twice, with the sides swapped. No training game has these seeds.
fn compare(ours: Player, theirs: Player, pairs: u32) {
    let pair =
        |seed| f64::from(ours.play(theirs, seed).result - theirs.play(ours, seed).result + 2) / 4.0;
    let shares = Vec::from_iter((0..pairs).map(|index| pair(u64::MAX - u64::from(index))));
    let mean = shares.iter().sum::<f64>() / f64::from(pairs);
    let margin =
        1.96 * shares.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt() / f64::from(pairs);
    println!("{:.1}% ± {:.1} of the points in {} games", 100.0 * mean, 100.0 * margin, 2 * pairs);
}

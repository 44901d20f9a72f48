//! The promises of quick match and of ratings.

use std::collections::{BTreeMap, HashMap};

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};

use super::Verdict;
use crate::{faults::history::StrangerHistory, harness::*};

type Promise = (&'static str, fn(&[StrangerHistory]) -> Verdict);

pub(super) const PROMISES: [Promise; 4] = [
    ("no search was lost", no_search_was_lost),
    ("nobody was paired twice for one search", nobody_was_paired_twice),
    ("each pair is two players who both know of it", pairs_are_of_two),
    ("ratings equal a recount from the stored games", ratings_equal_a_recount),
];

fn no_search_was_lost(strangers: &[StrangerHistory]) -> Verdict {
    for me in strangers {
        for (number, found) in me.found.iter().enumerate() {
            let is_stored = me.first_games.iter().any(|(room, _)| Some(&room.id) == found.as_ref());
            ensure!(
                is_stored,
                "search {number} of {} found {found:?}, which is not among their rooms",
                me.id
            );
        }
    }
    Ok(())
}

fn nobody_was_paired_twice(strangers: &[StrangerHistory]) -> Verdict {
    for (me, (room, _)) in
        strangers.iter().flat_map(|me| me.first_games.iter().map(move |it| (me, it)))
    {
        let searches = me.found.iter().filter(|found| found.as_ref() == Some(&room.id)).count();
        ensure!(searches == 1, "{} sits in {}, which {searches} searches found", me.id, room.id);
    }
    Ok(())
}

fn pairs_are_of_two(strangers: &[StrangerHistory]) -> Verdict {
    for (room, _) in strangers.iter().flat_map(|me| &me.first_games) {
        let has_it =
            |me: &&StrangerHistory| me.first_games.iter().any(|(mine, _)| mine.id == room.id);
        let listing = strangers.iter().filter(has_it).filter(|me| players(room).contains(&&*me.id));
        ensure!(listing.count() == 2, "{} seats {:?}", room.id, players(room));
    }
    Ok(())
}

/// By the settings in the manual.
fn ratings_equal_a_recount(strangers: &[StrangerHistory]) -> Verdict {
    let games = strangers.iter().flat_map(|me| &me.first_games).filter_map(|(room, game)| {
        let result = game.result.as_ref().filter(|it| it.reason() != EndReason::Abandoned)?;
        let end = game.end_time?;
        Some(((end.seconds, end.nanos, &room.id), (players(room), result.winner())))
    });
    let newcomer = (Glicko2Rating { rating: 1500.0, deviation: 500.0, volatility: 0.09 }, 0);
    let (config, mut recount) =
        (Glicko2Config { tau: 0.75, ..Glicko2Config::new() }, HashMap::new());
    for (players, winner) in BTreeMap::from_iter(games).into_values() {
        let [(x, x_games), (o, o_games)] = players.map(|id| *recount.get(id).unwrap_or(&newcomer));
        let outcome = match winner {
            Mark::X => Outcomes::WIN,
            Mark::O => Outcomes::LOSS,
            Mark::Unspecified => Outcomes::DRAW,
        };
        let after = <[_; 2]>::from(glicko2(&x, &o, &outcome, &config));
        let [x, o] = after.map(|it| Glicko2Rating { deviation: it.deviation.max(45.0), ..it });
        recount.extend(players.into_iter().zip([(x, x_games + 1), (o, o_games + 1)]));
    }
    for me in strangers {
        let (counted, games) = *recount.get(&*me.id).unwrap_or(&newcomer);
        let stored =
            me.entry.as_ref().map_or((1500.0, 500.0, 0), |it| (it.rating, it.deviation, it.games));
        let difference = (stored.0 - counted.rating).abs() + (stored.1 - counted.deviation).abs();
        ensure!(
            difference < 1e-6 && stored.2 == games,
            "{} has {stored:?}, not {counted:?} from {games}",
            me.id
        );
    }
    Ok(())
}

//! The promises, each under its own name. It shares no code with the server but the Glicko-2 library.

macro_rules! ensure {
    ($condition:expr, $($evidence:tt)*) => {
        if !$condition {
            return Err(format!($($evidence)*));
        }
    };
}

mod matches;
mod tests;

use std::collections::HashSet;

use super::history::{
    History, Played, PromptHistory, RoomHistory, has_ended_on_the_board, moves_in,
};
use crate::harness::{room_event::Kind, *};

/// What is wrong, if anything.
type Verdict = Result<(), String>;
type Promise = (&'static str, fn(&RoomHistory) -> Verdict);

const PROMISES: [Promise; 7] = [
    ("every acknowledged move is there exactly once", acknowledged_moves_are_there_once),
    ("no move is there that was refused or never sent", no_other_move_is_there),
    ("nothing shown was ever taken back", nothing_was_taken_back),
    ("all watchers saw the same events in order with no gap", watchers_agree),
    ("every game is legal", games_are_legal),
    ("every move the computer owed was made", the_computer_owes_nothing),
    ("no sound request was refused or left unanswered", the_room_was_played_out),
];
const ONE_ROOM_EACH: &str = "each request made exactly one room";
const ALL_TOLD: &str = "every player who stayed away was told, under one id";
const WHOLE_FEED: &str =
    "the feed equals a recount from the stored games, with each room's in order";
const NO_UNFAIR_END: &str = "no game ended on time, by a claim or by closing because of a fault";

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// Each promise that the history breaks, with the first evidence.
pub(super) fn broken_promises(history: &History) -> Vec<(&'static str, String)> {
    let in_rooms = PROMISES.into_iter().filter_map(|(name, check)| {
        let evidence =
            |room| Some(format!("room {}: {}", (room as &RoomHistory).id, check(room).err()?));
        Some((name, history.rooms.iter().find_map(evidence)?))
    });
    let of_matches = matches::PROMISES
        .into_iter()
        .filter_map(|(name, check)| Some((name, check(&history.strangers).err()?)));
    in_rooms
        .chain(one_room_each(history).err().map(|why| (ONE_ROOM_EACH, why)))
        .chain(of_matches)
        .chain(the_feed_is_whole(history).err().map(|why| (WHOLE_FEED, why)))
        .chain(absentees_were_told(history).err().map(|why| (ALL_TOLD, why)))
        .chain(prompt_games_ended_on_the_board(history).err().map(|why| (NO_UNFAIR_END, why)))
        .collect()
}

fn acknowledged_moves_are_there_once(room: &RoomHistory) -> Verdict {
    let stored = moves_in(&room.stored);
    for played in &room.acknowledged {
        let is_alike = |it: &&Played| (it.game, it.square) == (played.game, played.square);
        let found: Vec<_> = stored.iter().filter(is_alike).collect();
        ensure!(found == [played], "{played:?} is stored as {found:?}");
    }
    Ok(())
}

fn no_other_move_is_there(room: &RoomHistory) -> Verdict {
    for played in moves_in(&room.stored) {
        let is_the_computers = room.against_computer && played.mark == Mark::O;
        ensure!(is_the_computers || room.acknowledged.contains(&played), "{played:?} is stored");
    }
    Ok(())
}

fn nothing_was_taken_back(room: &RoomHistory) -> Verdict {
    let last_events = room.shown.iter().filter_map(|shown| shown.last_event.as_ref());
    for event in last_events.chain(room.watchers.iter().flatten()) {
        let stored = room.stored.get(event.version as usize - 1);
        ensure!(stored == Some(event), "{event:?} was shown, but {stored:?} is stored");
    }
    for shown in &room.shown {
        ensure!(shown.version <= room.stored.len() as i64, "version {} was shown", shown.version);
        let Some(game) = &shown.game else { continue };
        let stored = moves_in(&room.stored[..shown.version as usize]);
        ensure!(squares(game) == squares_of_game(&stored, game.number), "{game:?} was shown");
    }
    Ok(())
}

fn watchers_agree(room: &RoomHistory) -> Verdict {
    for events in &room.watchers {
        let (seen, last) = (versions(events), room.stored.len() as i64);
        ensure!(seen == Vec::from_iter(1..=last), "of {last} events, one saw {seen:?}");
        ensure!(*events == room.watchers[0], "two saw different events");
    }
    Ok(())
}

fn games_are_legal(room: &RoomHistory) -> Verdict {
    let moves = moves_in(&room.stored);
    let last_number = room.stored.last().map_or(0, |event| event.game_number);
    ensure!(
        room.stored_games.iter().map(|game| game.number).eq(1..=last_number),
        "a game is missing"
    );
    for game in &room.stored_games {
        let (mut board, mut outcome) = ([None; 9], None);
        for played in moves.iter().filter(|played| played.game == game.number) {
            ensure!(outcome.is_none(), "{played:?} comes after the end");
            ensure!(
                played.mark == to_move(game.number, played.number - 1),
                "{played:?} is out of turn"
            );
            let square = board.get_mut(played.square as usize);
            ensure!(
                square.is_some_and(|it| it.replace(played.mark).is_none()),
                "{played:?} is not free"
            );
            if LINES
                .iter()
                .any(|line| line.iter().all(|&square| board[square] == Some(played.mark)))
            {
                outcome = Some((played.mark, EndReason::Line));
            } else if played.number == 9 {
                outcome = Some((Mark::Unspecified, EndReason::BoardFull));
            }
        }
        ensure!(
            squares(game) == squares_of_game(&moves, game.number),
            "{game:?} is not its events"
        );
        // These players never resign, claim or leave in the middle of a game.
        let in_events = room.stored.iter().find_map(|event| match &event.kind {
            Some(Kind::GameEnded(ended)) if event.game_number == game.number => {
                ended.result.as_ref()
            }
            _ => None,
        });
        for result in [game.result.as_ref(), in_events] {
            let result = result.map(|result| (result.winner(), result.reason()));
            ensure!(result == outcome, "game {} ended {result:?}, not {outcome:?}", game.number);
        }
    }
    Ok(())
}

fn the_computer_owes_nothing(room: &RoomHistory) -> Verdict {
    for game in room.stored_games.iter().filter(|_| room.against_computer) {
        let is_owed = game.result.is_none() && to_move(game.number, game.moves.len()) == Mark::O;
        ensure!(!is_owed, "game {} waits for move {}", game.number, game.moves.len() + 1);
    }
    Ok(())
}

/// The players close every room, unless such a refusal or silence makes them give up.
fn the_room_was_played_out(room: &RoomHistory) -> Verdict {
    let last = room.stored.last().and_then(|event| event.kind.as_ref());
    ensure!(matches!(last, Some(Kind::RoomClosed(_))), "its last event is {last:?}");
    Ok(())
}

fn one_room_each(history: &History) -> Verdict {
    let (mut made, mut listed) = (
        Vec::from_iter(history.rooms.iter().map(|room| &room.id)),
        Vec::from_iter(&history.listed),
    );
    made.sort();
    listed.sort();
    ensure!(made == listed, "{} were asked for, and {} are listed", made.len(), listed.len());
    Ok(())
}

fn the_feed_is_whole(history: &History) -> Verdict {
    let mut read = Vec::from_iter(history.feed.iter().map(|it| (&it.room_id, it.game.as_ref())));
    let mut stored =
        Vec::from_iter(history.finished_games.iter().map(|(room, game)| (room, Some(game))));
    // The sort is stable, so each room's games keep their order.
    [&mut read, &mut stored].into_iter().for_each(|games| games.sort_by_key(|&(room, _)| room));
    let differing = read.iter().zip(&stored).find(|(read, stored)| read != stored);
    ensure!(
        read == stored,
        "{} were read and {} are stored; first {differing:?}",
        read.len(),
        stored.len()
    );
    let ids = HashSet::<_>::from_iter(history.feed.iter().map(|it| &it.id));
    ensure!(ids.len() == read.len(), "{} results have {} ids", read.len(), ids.len());
    Ok(())
}

fn absentees_were_told(history: &History) -> Verdict {
    for (room, told) in &history.absentees {
        let owed = ["player.joined", players(room)[0], &room.id];
        let is_the_one = |(gist, id): &(Gist, String)| *gist == owed && *id == told[0].1;
        ensure!(!told.is_empty() && told.iter().all(is_the_one), "room {}: {told:?}", room.id);
    }
    Ok(())
}

fn prompt_games_ended_on_the_board(history: &History) -> Verdict {
    for PromptHistory { room, games, events } in &history.prompt_pairs {
        ensure!(room.status() != RoomStatus::Closed, "room {} has closed", room.id);
        for game in games.iter().filter(|game| game.result.is_some()) {
            let story = events
                .iter()
                .filter(|event| event.game_number == game.number)
                .map(|it| format!("{} {:?}", it.event_time.unwrap_or_default(), it.kind));
            ensure!(
                has_ended_on_the_board(game),
                "room {}: {:?}",
                room.id,
                (game.result.as_ref().map(|it| it.reason()), Vec::from_iter(story))
            );
        }
    }
    Ok(())
}

/// X starts the odd games.
fn to_move(game: i32, moves_made: usize) -> Mark {
    if (game as usize + moves_made) % 2 == 1 { Mark::X } else { Mark::O }
}

fn squares(game: &Game) -> Vec<i32> {
    game.moves.iter().map(Move::square).collect()
}

fn squares_of_game(moves: &[Played], number: i32) -> Vec<i32> {
    moves.iter().filter(|played| played.game == number).map(|played| played.square).collect()
}

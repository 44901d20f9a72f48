//! What the clients were told, and what was found in storage at the end.

use crate::harness::{room_event::Kind, *};

#[derive(Clone, Default)]
pub(super) struct History {
    pub rooms: Vec<RoomHistory>,
    /// The ids of every room that the hosts' lists have.
    pub listed: Vec<String>,
    pub strangers: Vec<StrangerHistory>,
    pub prompt_pairs: Vec<PromptHistory>,
    /// What a reader of the feed got, in that order.
    pub feed: Vec<FinishedGame>,
    /// Every stored game that is over, with its room's id.
    pub finished_games: Vec<(String, Game)>,
    /// Each room whose host never came back, with the webhooks about it and their ids.
    pub absentees: Vec<(Room, Vec<(Gist, String)>)>,
}

/// A room whose players always answered at once, as it stood at the end.
#[derive(Clone)]
pub(super) struct PromptHistory {
    pub room: Room,
    pub games: Vec<Game>,
    /// The latest.
    pub events: Vec<RoomEvent>,
}

pub(super) fn has_ended_on_the_board(game: &Game) -> bool {
    game.result
        .as_ref()
        .is_some_and(|it| [EndReason::Line, EndReason::BoardFull].contains(&it.reason()))
}

#[derive(Clone)]
pub(super) struct StrangerHistory {
    pub id: String,
    /// The room that each search was given; none if it was refused or never answered.
    pub found: Vec<Option<String>>,
    /// Every stored room that they sit in.
    pub first_games: Vec<(Room, Game)>,
    pub entry: Option<LeaderboardEntry>,
}

#[derive(Clone, Default)]
pub(super) struct RoomHistory {
    pub id: String,
    pub against_computer: bool,
    /// Each move is sent until it is acknowledged or refused, so no other may be stored.
    pub acknowledged: Vec<Played>,
    /// Every state that came in a reply, a stream or an inbox.
    pub shown: Vec<Room>,
    /// Each watcher's events, across all of its streams.
    pub watchers: Vec<Vec<RoomEvent>>,
    pub stored: Vec<RoomEvent>,
    pub stored_games: Vec<Game>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Played {
    pub game: i32,
    pub number: usize,
    pub mark: Mark,
    pub square: i32,
}

pub(super) fn moves_in(events: &[RoomEvent]) -> Vec<Played> {
    let mut moves = Vec::<Played>::new();
    for event in events {
        if let Some(Kind::MoveMade(made)) = &event.kind {
            let game = event.game_number;
            let number =
                moves.last().filter(|last| last.game == game).map_or(1, |last| last.number + 1);
            moves.push(Played {
                game,
                number,
                mark: made.mark(),
                square: made.r#move.unwrap().square(),
            });
        }
    }
    moves
}

impl History {
    pub(super) fn summary(&self) -> String {
        let total = |count: fn(&RoomHistory) -> usize| self.rooms.iter().map(count).sum::<usize>();
        format!(
            "{} rooms, {} games, {} moves stored, {} of them acknowledged to people, {} events watched, \
             {} quick matches, {} games of prompt players, {} notices owed, {} posts of them, {} results read",
            self.rooms.len(),
            total(|room| room.stored_games.len()),
            total(|room| moves_in(&room.stored).len()),
            total(|room| room.acknowledged.len()),
            total(|room| room.watchers.iter().map(Vec::len).sum()),
            self.strangers.iter().map(|it| it.first_games.len()).sum::<usize>() / 2,
            self.prompt_pairs.iter().map(|it| it.games.len()).sum::<usize>(),
            self.absentees.len(),
            self.absentees.iter().map(|(_, told)| told.len()).sum::<usize>(),
            self.feed.len(),
        )
    }
}

//! A room in words, from one player's side.

use noughts_client::v1::{
    EndReason, GameResult, Mark, OfferCounts, Player, Room, RoomMode, RoomStatus, Rules, Seat,
    room_event::Kind,
};

use crate::games::{describe, describe_room};

/// The most that a side may offer a draw between two moves, or a rematch after a game.
const MAX_OFFERS: i32 = 3;

/// A room as one player sees it.
#[derive(Clone, Copy)]
pub(crate) struct RoomView<'a> {
    pub room: &'a Room,
    pub player_id: &'a str,
}

impl<'a> RoomView<'a> {
    pub(crate) fn seat(self, mark: Mark) -> Option<&'a Seat> {
        match mark {
            Mark::X => self.room.x.as_ref(),
            Mark::O => self.room.o.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn holds(self, mark: Mark) -> bool {
        self.seat(mark).is_some_and(|seat| seat.player_id == self.player_id)
    }

    pub(crate) fn is_seated(self) -> bool {
        self.holds(Mark::X) || self.holds(Mark::O)
    }

    /// The side that "you" means: none for a spectator, or on a shared keyboard.
    pub(crate) fn you(self) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|&mark| self.holds(mark) && !self.holds(other(mark)))
    }

    pub(crate) fn turn(self) -> Mark {
        self.room.game.as_ref().map_or(Mark::Unspecified, |game| game.turn())
    }

    pub(crate) fn draw_offered_by(self) -> Mark {
        self.room.game.as_ref().map_or(Mark::Unspecified, |game| game.draw_offered_by())
    }

    pub(crate) fn name(self, mark: Mark) -> &'a str {
        self.seat(mark).map_or("a friend", |seat| &seat.name)
    }

    pub(crate) fn name_to_move(self) -> &'a str {
        self.name(self.turn())
    }

    fn is_deleted(self, mark: Mark) -> bool {
        self.seat(mark).is_some_and(|seat| seat.deleted)
    }

    fn subject(self, mark: Mark) -> &'a str {
        if self.you() == Some(mark) { "You" } else { self.name(mark) }
    }

    pub(crate) fn has_used_up(self, offers: Option<OfferCounts>) -> bool {
        let offers = offers.unwrap_or_default();
        MAX_OFFERS <= if self.holds(Mark::X) { offers.x } else { offers.o }
    }

    /// Whether the room waits for this player.
    pub(crate) fn needs_you(self) -> bool {
        let offers = [self.room.rematch_offered_by(), self.draw_offered_by()];
        self.holds(self.turn()) || self.you().is_some_and(|you| offers.contains(&other(you)))
    }

    /// The room's title in a list, which names the opponent.
    pub(crate) fn title(self) -> String {
        match self.you() {
            Some(_) if self.room.o.is_none() => format!("Invite {}", self.room.id),
            Some(you) => format!("Against {}", self.name(other(you))),
            None => format!("{} against {}", self.name(Mark::X), self.name(Mark::O)),
        }
    }

    /// A description of the room's terms, unless they are the plain ones.
    pub(crate) fn variation(self) -> Option<String> {
        Some(describe_room(self.room)).filter(|terms| *terms != describe(Rules::CLASSIC))
    }

    pub(crate) fn is_in_series(self) -> bool {
        self.room.game.is_some() && self.room.series.is_some_and(|series| !series.finished)
    }

    /// Who has won a series of several games, once it is decided.
    pub(crate) fn verdict(self) -> Option<String> {
        let series = self.room.series.filter(|series| series.finished && series.max_games > 1)?;
        Some(match series.winner() {
            Mark::Unspecified => "The match was a draw.".into(),
            winner => format!("{} won the match.", self.subject(winner)),
        })
    }

    pub(crate) fn status(self) -> String {
        let result = self.room.game.as_ref().and_then(|game| game.result.as_ref());
        match (self.room.status(), result) {
            (RoomStatus::Closed, None) => self.closing(),
            (RoomStatus::Closed, Some(result)) => {
                format!("{} {}", self.result(result), self.closing())
            }
            (RoomStatus::Waiting, _) => "Waiting for a friend to join.".into(),
            (_, Some(result)) => self.result(result),
            _ if self.you() == Some(self.turn()) => "Your turn.".into(),
            _ => format!("{}'s turn.", self.name_to_move()),
        }
    }

    fn closing(self) -> String {
        let Some(Kind::RoomClosed(closed)) = self.last_event() else {
            return self.verdict().unwrap_or_else(|| "This room is closed.".into());
        };
        let is_deleted = self.is_deleted(Mark::X) || self.is_deleted(Mark::O);
        match closed.mark() {
            _ if is_deleted && closed.by_operator => {
                "Whoever runs this server deleted a player, which closed the room.".into()
            }
            _ if is_deleted => "A player was deleted, which closed the room.".into(),
            _ if closed.by_operator => "Whoever runs this server closed the room.".into(),
            Mark::Unspecified if self.room.mode() == RoomMode::Match && !self.is_in_series() => {
                self.verdict().unwrap_or_else(|| "The match is over.".into())
            }
            Mark::Unspecified => "The room closed, since nobody played for too long.".into(),
            by if self.holds(by) => "This room is closed.".into(),
            by => format!("{} closed the room.", self.name(by)),
        }
    }

    fn result(self, result: &GameResult) -> String {
        let (winner, loser) = (result.winner(), other(result.winner()));
        let wins = if self.you() == Some(winner) {
            "You win!".into()
        } else {
            format!("{} wins!", self.name(winner))
        };
        match result.reason() {
            EndReason::Abandoned => "The last game was not finished.".into(),
            EndReason::BoardFull => "Cat's game!".into(),
            EndReason::Repetition => "The same board came three times. Cat's game!".into(),
            EndReason::MoveLimit => "A thousand moves and no line. Cat's game!".into(),
            // Deleting a player resigns their games, so do not say that they chose to resign.
            EndReason::Resignation if self.is_deleted(loser) => wins,
            EndReason::Resignation => format!("{} resigned. {wins}", self.subject(loser)),
            EndReason::NoShow => format!("{} did not move in time. {wins}", self.subject(loser)),
            EndReason::Timeout => format!("{} ran out of time. {wins}", self.subject(loser)),
            EndReason::TimeoutDraw => "Time ran out, but no line could be made. Cat's game!".into(),
            EndReason::Agreement => "A draw was agreed.".into(),
            EndReason::Ruling if winner == Mark::Unspecified => {
                "A moderator called it a draw.".into()
            }
            EndReason::Ruling => format!("A moderator decided the game. {wins}"),
            _ if winner == Mark::Unspecified => "Nobody wins.".into(),
            _ => wins,
        }
    }

    /// The latest offer or refusal of a draw or a rematch.
    pub(crate) fn offer(self) -> Option<String> {
        match (self.draw_offered_by(), self.last_event()) {
            (Mark::Unspecified, Some(Kind::DrawDeclined(no))) => {
                Some(format!("{} said no to a draw.", self.subject(no.mark())))
            }
            (Mark::Unspecified, _) => self.rematch(),
            (by, _) => Some(format!("{} offered a draw.", self.subject(by))),
        }
    }

    fn last_event(self) -> Option<&'a Kind> {
        self.room.last_event.as_ref()?.kind.as_ref()
    }

    fn rematch(self) -> Option<String> {
        match (self.room.rematch_offered_by(), self.room.rematch_declined_by()) {
            (Mark::Unspecified, Mark::Unspecified) => None,
            (Mark::Unspecified, by) => Some(format!("{} said no to a rematch.", self.subject(by))),
            (by, _) if self.is_in_series() && self.holds(by) => Some("You are ready.".into()),
            (by, _) if self.is_in_series() => Some(format!("{} is ready.", self.name(by))),
            (by, _) if self.holds(by) => {
                Some(format!("You offered a rematch. Waiting for {}.", self.name(other(by))))
            }
            (by, _) => Some(format!("{} wants a rematch.", self.name(by))),
        }
    }

    pub(crate) fn tally(self) -> String {
        let tally = self.room.tally.unwrap_or_default();
        let (x, draws, o) = (tally.x_wins, tally.draws, tally.o_wins);
        let (x_name, o_name) = (self.name(Mark::X), self.name(Mark::O));
        match self.you() {
            Some(Mark::X) => format!("Wins {x} · Cat's games {draws} · Losses {o}"),
            Some(_) => format!("Wins {o} · Cat's games {draws} · Losses {x}"),
            None => format!("{x_name} {x} · Cat's games {draws} · {o_name} {o}"),
        }
    }

    pub(crate) fn streak(self) -> Option<String> {
        let tally = self.room.tally.unwrap_or_default();
        let streaks = [(Mark::X, tally.x_streak), (Mark::O, tally.o_streak)];
        let (mark, wins) = streaks.into_iter().find(|&(_, wins)| wins > 1)?;
        Some(format!("{} won {wins} in a row.", self.subject(mark)))
    }

    pub(crate) fn is_between_two_people(self) -> bool {
        !matches!(self.room.mode(), RoomMode::Computer | RoomMode::SharedDevice)
    }
}

pub(crate) fn other(mark: Mark) -> Mark {
    match mark {
        Mark::X => Mark::O,
        Mark::O => Mark::X,
        _ => Mark::Unspecified,
    }
}

pub(crate) fn name_or_alias(player: &Player) -> &str {
    if player.name.is_empty() { &player.alias } else { &player.name }
}

pub(crate) fn rating(rating: f64, provisional: bool) -> String {
    format!("{}{}", rating.round(), if provisional { "?" } else { "" })
}

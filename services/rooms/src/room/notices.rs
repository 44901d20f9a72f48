//! What a room's players should be told if they are away. It follows from the room as it stands, so
//! a notice that is answered in time is never made.

use std::time::Duration;

use noughts_base::Time;
use noughts_rules::Mark;

use super::{Announcement, Ending, EventKind, Game, Proposal, Room};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Notice {
    pub kind: NoticeKind,
    pub to: Mark,
    /// When the situation that the notice reports began.
    pub since: Time,
    pub due: Time,
    /// When the notice expires, if it does.
    pub until: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoticeKind {
    /// Also replaces the notice of the host's first turn.
    Joined,
    /// Likewise replaces the notice of X's first turn.
    MatchCreated,
    Turn,
    ClaimNear,
    ClaimOpen,
    ClockLow,
    GameEnded,
    Rematch,
}

impl Room {
    pub(crate) fn notices(
        &self,
        last_event: Option<&EventKind>,
        notify_after: Duration,
    ) -> impl Iterator<Item = Notice> + use<> {
        let game = self.game.as_ref().filter(|_| self.has_two_players());
        let notices = game.map(|game| match game.turn() {
            Some(turn) => self.notices_of_a_turn(game, turn, notify_after),
            None => self.notices_after(game, last_event, notify_after),
        });
        let is_there = Mark::BOTH.map(|mark| self.seat(mark).is_some_and(|it| !it.is_deleted()));
        notices.into_iter().flatten().flatten().filter(move |notice| is_there[notice.to as usize])
    }

    fn notices_of_a_turn(&self, game: &Game, turn: Mark, wait: Duration) -> [Option<Notice>; 4] {
        let since = game.turn_start_time;
        let is_new = game.number == 1 && game.play.moves().is_empty();
        let claim = game.claimable_time;
        let first = match self.policy().announcement {
            Announcement::Host if is_new => NoticeKind::Joined,
            Announcement::Both if is_new => NoticeKind::MatchCreated,
            _ => NoticeKind::Turn,
        };
        let near = if claim.is_some() { NoticeKind::ClaimNear } else { NoticeKind::ClockLow };
        let until = claim.or(game.forfeit_time).or(self.clock_expiry());
        let reminder = |due| Notice { kind: near, to: turn, since, due, until };
        let claim_open = |due| {
            let kind = NoticeKind::ClaimOpen;
            Notice { kind, to: turn.other(), since: due, due, until: None }
        };
        [
            Some(unanswered(first, turn, since, wait)),
            game.reminder_time.map(reminder),
            claim.map(claim_open),
            (first == NoticeKind::MatchCreated)
                .then(|| unanswered(first, turn.other(), since, wait)),
        ]
    }

    fn notices_after(
        &self,
        game: &Game,
        last_event: Option<&EventKind>,
        wait: Duration,
    ) -> [Option<Notice>; 4] {
        let (offered_by, declined_by) = Proposal::marks(self.rematch.proposal);
        let left_by = match last_event {
            Some(&EventKind::RoomClosed { by }) => by,
            Some(&EventKind::RematchWithdrawn(by)) => Some(by),
            _ => None,
        };
        let know_of_the_end = [self.ended_by(game), offered_by, declined_by, left_by];
        let [x, o] = Mark::BOTH.map(|to| {
            let (_, end_time) =
                game.end.as_ref().filter(|_| !know_of_the_end.contains(&Some(to)))?;
            Some(unanswered(NoticeKind::GameEnded, to, *end_time, wait))
        });
        let offer =
            offered_by.filter(|_| !self.is_closed() && !self.is_in_series()).and_then(|by| {
                let since = self.rematch.announced[by as usize]?;
                Some(unanswered(NoticeKind::Rematch, by.other(), since, wait))
            });
        [x, o, offer, None]
    }

    fn ended_by(&self, game: &Game) -> Option<Mark> {
        match *game.ending()? {
            Ending::NoShow { .. } if self.options.turn_limit.is_some() => None,
            Ending::Line { winner, .. } | Ending::NoShow { winner } => Some(winner),
            Ending::Resignation { winner } => Some(winner.other()),
            Ending::Draw(_) => {
                game.numbered_move(game.next_move_number() - 1).map(|(mark, _)| mark)
            }
            Ending::Timeout { .. }
            | Ending::TimeoutDraw
            | Ending::Agreement
            | Ending::Ruling { .. }
            | Ending::Abandoned => None,
        }
    }
}

/// The due time is rounded up, so that moves in quick succession leave the stored time as it is.
fn unanswered(kind: NoticeKind, to: Mark, since: Time, wait: Duration) -> Notice {
    let due = (since + wait).rounded_up(Duration::from_secs(1).min(wait / 10));
    Notice { kind, to, since, due, until: None }
}

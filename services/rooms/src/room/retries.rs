//! Recognises a request that is sent again, so that it counts once.

use noughts_rules::Mark;

use super::{Action, Ending, Game, Proposal, Request, Room};

impl Room {
    /// Whether the request is a retry of one that succeeded. The room's history shows that, so no
    /// request has to be stored.
    pub(super) fn has_taken_effect(&self, request: &Request, me: Mark) -> bool {
        let has_the_id = match request.action {
            Action::OfferDraw { id, .. } => {
                self.game.iter().any(|game| game.draw_offers[me as usize].include(id))
            }
            Action::OfferRematch { id } => self.rematch.offers[me as usize].include(id),
            _ => false,
        };
        let Some(number) = request.game_number.filter(|_| !has_the_id) else {
            return has_the_id || (request.action == Action::Close && self.is_closed());
        };
        let mine = |mark| self.holds(request.actor, mark);
        let mut games = self.game.iter().chain(request.earlier_game.as_deref());
        let game = games.find(|game| game.number == number);
        let ending = game.and_then(Game::ending);
        let rematch = self.rematch.proposal.filter(|_| number == self.game_number());
        let has_come = |game: &&Game| request.action.move_number() <= Some(game.next_move_number());
        let draw = game.filter(has_come).and_then(|game| game.draw);
        let verdict = self.series.and_then(|series| series.verdict);
        let has_lost_series =
            verdict.is_some_and(|it| it.winner == Some(me.other()) && number <= it.last_game);
        match request.action {
            Action::Move { played, move_number, .. } => move_number
                .and_then(|move_number| game?.numbered_move(move_number))
                .is_some_and(|(mark, made)| {
                    mine(mark) && played.is_some_and(|it| it.is_recorded_as(made, self.terms.rules))
                }),
            Action::Resign { whole_series: true, .. } if self.is_in_series() => false,
            Action::Resign { whole_series: true, .. } if has_lost_series => true,
            Action::Rule { winner } => ending == Some(&Ending::Ruling { winner }),
            Action::Resign { mark, .. } => matches!(ending, Some(&Ending::Resignation { winner })
                if mine(winner.other()) && mark != Some(winner)),
            Action::ClaimWin => matches!(ending, Some(&Ending::NoShow { winner }) if mine(winner)),
            Action::OfferDraw { move_number, id } => {
                // Without an id, an offer on the same board is a retry, unless it accepts the other
                // side's.
                let was_declined = |game: &Game| {
                    id.is_none()
                        && move_number == Some(game.next_move_number())
                        && game.draw_offers[me as usize].count > 0
                        && game.draw != Some(Proposal::OfferedBy(me.other()))
                };
                game.filter(has_come).and_then(Game::ending) == Some(&Ending::Agreement)
                    || game.is_some_and(was_declined)
                    || matches!(draw, Some(Proposal::OfferedBy(by)) if mine(by))
            }
            Action::DeclineDraw { .. } => {
                matches!(draw, Some(Proposal::DeclinedBy(by)) if mine(by))
            }
            Action::OfferRematch { .. } => {
                number < self.game_number()
                    || matches!(rematch, Some(Proposal::OfferedBy(by)) if mine(by))
            }
            Action::DeclineRematch => matches!(rematch, Some(Proposal::DeclinedBy(by)) if mine(by)),
            Action::WithdrawRematch | Action::Close | Action::Malformed(_) => false,
        }
    }
}

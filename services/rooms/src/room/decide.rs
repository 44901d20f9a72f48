//! What a room allows. The checks stand in the order in which the API ranks its errors.

use std::time::Duration;

use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{IllegalMove, Mark, Move};

use super::{
    Action, Actor, Change, Command, Ending, Game, Limits, Proposal, Refusal, Request, Room, Seat,
    Setup, Time,
};

/// A clock that is found to have run out longer ago did so while the server was down.
const LATEST_TIMEOUT: Duration = Duration::from_secs(10);

impl Room {
    pub(crate) fn create(
        id: RoomId,
        setup: Setup,
        now: Time,
        limits: Limits,
    ) -> Result<Change, Refusal> {
        let mut change = Change::create(id, setup, now, limits);
        if let Some(o) = &change.room.o {
            change.room.check_character(o)?;
            change.start_game();
        }
        Ok(change)
    }

    /// None if the command succeeds and leaves the room as it is.
    pub(crate) fn decide(
        &self,
        command: &Command,
        now: Time,
        limits: Limits,
    ) -> Result<Option<Change>, Refusal> {
        let change = match command {
            Command::PassTime => return Ok(self.pass_time(now, limits)),
            Command::Join(seat) => self.join(seat, Change::to(self, now, limits))?,
            Command::Act(request) => self.act(request, Change::to(self, now, limits))?,
            Command::Shut => self.shut(Change::to(self, now, limits)),
            &Command::Forget { player, by_operator } => {
                self.forget(player, by_operator, Change::to(self, now, limits))
            }
        };
        Ok((!change.events.is_empty()).then_some(change))
    }

    fn pass_time(&self, now: Time, limits: Limits) -> Option<Change> {
        // Dated when it was due, however much later it is noticed.
        let due = self.deadline().filter(|&due| due <= now)?;
        let mut change = Change::to(self, due, limits);
        match self.game.as_ref().and_then(Game::turn).filter(|_| self.flag_time() == Some(due)) {
            Some(_) if due.until(now) > LATEST_TIMEOUT => change.end_game(Ending::Abandoned),
            Some(loser) => change.end_game(Ending::Timeout { winner: loser.other() }),
            None => change.close(None),
        }
        Some(change)
    }

    fn shut(&self, mut change: Change) -> Change {
        if !self.is_closed() {
            change.shut();
        }
        change
    }

    fn forget(&self, player: PlayerId, by_operator: bool, mut change: Change) -> Change {
        let is_named = |&mark: &Mark| self.seat(mark).is_some_and(|seat| !seat.is_deleted());
        let marks = Vec::from_iter(self.marks_of(Actor::Player(player)).filter(is_named));
        let Some(&me) = marks.first() else { return change };
        change.end_game(Ending::Resignation { winner: me.other() });
        marks.into_iter().for_each(|mark| change.erase_name(mark));
        match self.is_closed() {
            true => {}
            false if by_operator => change.shut(),
            false => change.close(Some(me)),
        }
        change
    }

    fn join(&self, seat: &Seat, mut change: Change) -> Result<Change, Refusal> {
        if self.players().any(|seated| Some(seated) == seat.player()) {
            return Ok(change);
        }
        self.check_open()?;
        require(self.o.is_none(), Refusal::Full)?;
        self.check_character(seat)?;
        change.seat(seat.clone());
        change.start_game();
        Ok(change)
    }

    fn act(&self, request: &Request, mut change: Change) -> Result<Change, Refusal> {
        // On a shared device this is X, who speaks for both.
        let me = self.marks_of(request.actor).next().ok_or(Refusal::NotSeated)?;
        let mine = |mark| self.holds(request.actor, mark);
        self.check_form(request)?;
        if self.has_taken_effect(request) {
            return Ok(change);
        }
        self.check_numbers(request)?;

        match request.action {
            Action::Move { played, .. } => {
                let (_, turn) = self.game_in_progress()?;
                require(mine(turn), Refusal::NotYourTurn)?;
                change.play(turn, self.on_board(played)?)?;
            }
            Action::Resign { mark } => {
                let (_, turn) = self.game_in_progress()?;
                let loser = mark.unwrap_or(if mine(turn) { turn } else { me });
                change.end_game(Ending::Resignation { winner: loser.other() });
            }
            Action::ClaimWin => {
                let (game, turn) = self.game_in_progress()?;
                let claimable_time =
                    game.claimable_time.filter(|_| !mine(turn)).ok_or(Refusal::ClaimNotAllowed)?;
                require(change.room.time > claimable_time, Refusal::ClaimTooEarly)?;
                change.end_game(Ending::NoShow { winner: me });
            }
            Action::OfferDraw { .. } => {
                let standing = self.game_in_progress()?.0.draw;
                if standing != Some(Proposal::OfferedBy(me)) {
                    change.offer_draw(me);
                }
                if standing == Some(Proposal::OfferedBy(me.other())) {
                    change.end_game(Ending::Agreement);
                }
            }
            Action::DeclineDraw { .. } => {
                if self.game_in_progress()?.0.draw == Some(Proposal::OfferedBy(me.other())) {
                    change.decline_draw(me);
                }
            }
            Action::OfferRematch => {
                let standing = self.rematch_talk()?;
                if standing != Some(Proposal::OfferedBy(me)) {
                    change.offer_rematch(me);
                }
                if standing == Some(Proposal::OfferedBy(me.other()))
                    || !self.mode.is_between_two_people()
                {
                    change.start_game();
                }
            }
            Action::DeclineRematch => {
                if self.rematch_talk()? != Some(Proposal::DeclinedBy(me)) {
                    change.decline_rematch(me);
                }
            }
            Action::WithdrawRematch => {
                if self.rematch_talk()? == Some(Proposal::OfferedBy(me)) {
                    change.withdraw_rematch(me);
                }
            }
            Action::Close => {
                let under_way =
                    self.game_in_progress().is_ok_and(|(game, _)| !game.play.moves().is_empty());
                require(
                    !(under_way && self.mode.is_between_two_people()),
                    Refusal::GameInProgress,
                )?;
                change.close(Some(me));
            }
            Action::Malformed(why) => return Err(Refusal::Malformed(why)),
        }
        Ok(change)
    }

    fn check_form(&self, request: &Request) -> Result<(), Refusal> {
        let form = |holds, why| require(holds, Refusal::Malformed(why));
        match request.action {
            Action::Move { played, .. } => _ = self.on_board(played)?,
            Action::OfferDraw { .. } | Action::DeclineDraw { .. } => {
                form(self.mode.is_between_two_people(), "Only two people can agree on a draw.")?;
            }
            Action::Resign { mark: Some(mark) } => {
                form(self.holds(request.actor, mark), "You can resign only for your own side.")?;
            }
            Action::Malformed(why) => return Err(Refusal::Malformed(why)),
            _ => {}
        }
        if let Some(number) = request.action.move_number() {
            form(number > 0, "Move numbers start at 1.")?;
            form(request.game_number.is_some(), "A move number needs a game number.")?;
        }
        form(request.game_number.is_none_or(|number| number > 0), "Game numbers start at 1.")
    }

    /// Whether this is a repeat of a request that worked. The room's own history says so, which is
    /// why no request has to be remembered.
    fn has_taken_effect(&self, request: &Request) -> bool {
        let Some(number) = request.game_number else {
            return request.action == Action::Close && self.is_closed();
        };
        let mine = |mark| self.holds(request.actor, mark);
        let game = self
            .game
            .iter()
            .chain(request.earlier_game.as_deref())
            .find(|game| game.number == number);
        let ending = game.and_then(Game::ending);
        let rematch = self.rematch.filter(|_| number == self.game_number());
        let has_come = |game: &&Game| request.action.move_number() <= Some(game.next_move_number());
        let draw = game.filter(has_come).and_then(|game| game.draw);
        match request.action {
            Action::Move { played, move_number } => move_number
                .and_then(|move_number| game?.numbered_move(move_number))
                .is_some_and(|(mark, made)| mine(mark) && Some(made) == played),
            Action::Resign { mark } => matches!(ending, Some(&Ending::Resignation { winner })
                if mine(winner.other()) && mark != Some(winner)),
            Action::ClaimWin => matches!(ending, Some(&Ending::NoShow { winner }) if mine(winner)),
            Action::OfferDraw { .. } => {
                game.filter(has_come).and_then(Game::ending) == Some(&Ending::Agreement)
                    || matches!(draw, Some(Proposal::OfferedBy(by)) if mine(by))
            }
            Action::DeclineDraw { .. } => {
                matches!(draw, Some(Proposal::DeclinedBy(by)) if mine(by))
            }
            Action::OfferRematch => {
                number < self.game_number()
                    || matches!(rematch, Some(Proposal::OfferedBy(by)) if mine(by))
            }
            Action::DeclineRematch => matches!(rematch, Some(Proposal::DeclinedBy(by)) if mine(by)),
            Action::WithdrawRematch | Action::Close | Action::Malformed(_) => false,
        }
    }

    fn check_numbers(&self, request: &Request) -> Result<(), Refusal> {
        if let Some(number) = request.action.move_number() {
            require(
                self.game.as_ref().map(Game::next_move_number) == Some(number),
                Refusal::Stale,
            )?;
        }
        require(
            request.game_number.is_none_or(|number| number == self.game_number()),
            Refusal::Stale,
        )
    }

    fn check_open(&self) -> Result<(), Refusal> {
        require(!self.is_closed(), Refusal::Closed)
    }

    fn check_character(&self, o: &Seat) -> Result<(), Refusal> {
        require(o.character_id() != self.x.character_id(), Refusal::CharacterTaken)
    }

    fn on_board(&self, played: Option<Move>) -> Result<Move, IllegalMove> {
        played.filter(|played| played.is_on_board(self.terms.rules)).ok_or(IllegalMove::OffBoard)
    }

    fn latest_game(&self) -> Result<&Game, Refusal> {
        self.check_open()?;
        self.game.as_ref().ok_or(Refusal::GameNotStarted)
    }

    /// With the side to move.
    fn game_in_progress(&self) -> Result<(&Game, Mark), Refusal> {
        let game = self.latest_game()?;
        Ok((game, game.turn().ok_or(Refusal::GameOver)?))
    }

    /// What has been said about a rematch, if it is the time to talk of one.
    fn rematch_talk(&self) -> Result<Option<Proposal>, Refusal> {
        require(self.latest_game()?.end.is_some(), Refusal::GameInProgress)?;
        Ok(self.rematch)
    }
}

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

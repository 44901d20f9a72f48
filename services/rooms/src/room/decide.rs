//! What a room allows. The checks stand in the order in which the API ranks its errors.

use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{IllegalMove, Mark, Move};

use super::{
    Action, Actor, Change, Closing, Command, Context, Ending, Game, MoveTiming, Onlooker, Proposal,
    Refusal, Request, Room, Seat, Setup,
};

impl Room {
    pub(crate) fn create(id: RoomId, setup: Setup, context: &Context) -> Result<Change, Refusal> {
        let mut change = Change::create(id, setup, context);
        if let Some(o) = &change.room.o {
            change.room.check_character(o)?;
            change.start_game();
        }
        Ok(change)
    }

    /// Returns `None` if the command succeeds without changing the room. Call
    /// [`pass_time`](Self::pass_time) first.
    pub(crate) fn decide(
        &self,
        command: &Command,
        context: &Context,
    ) -> Result<Option<Change>, Refusal> {
        let mut change = Change::to(self, context.now, context);
        match *command {
            Command::Join(ref seat) => self.join(seat, &mut change)?,
            Command::Act(ref request) => self.act(request, context, &mut change)?,
            Command::OperatorClose if !self.is_closed() => change.close_as_operator(),
            Command::OperatorClose | Command::PassTime => {}
            Command::Forget { player, by_operator } => {
                self.forget(player, by_operator, &mut change)
            }
            Command::Rename { player, ref name, ref except_name } => {
                let needs_it = |&mark: &Mark| {
                    self.seat(mark).is_some_and(|it| {
                        !it.is_deleted() && ![name, except_name].contains(&&it.name)
                    })
                };
                let marks = self.marks_of(Actor::Player(player)).filter(needs_it);
                marks.for_each(|mark| change.rename(mark, name));
            }
        }
        Ok((!change.events.is_empty()).then_some(change))
    }

    fn forget(&self, player: PlayerId, by_operator: bool, change: &mut Change) {
        let is_named = |&mark: &Mark| self.seat(mark).is_some_and(|seat| !seat.is_deleted());
        let marks = Vec::from_iter(self.marks_of(Actor::Player(player)).filter(is_named));
        let Some(&me) = marks.first() else { return };
        change.forfeit(Ending::Resignation { winner: me.other() });
        marks.into_iter().for_each(|mark| change.erase_name(mark));
        match change.room.is_closed() {
            true => {}
            false if by_operator => change.close_as_operator(),
            false => change.close(Some(me)),
        }
    }

    fn join(&self, seat: &Seat, change: &mut Change) -> Result<(), Refusal> {
        if self.players().any(|seated| Some(seated) == seat.player()) {
            return Ok(());
        }
        self.check_visible(Onlooker { player: seat.player(), has_key: false })?;
        self.check_open()?;
        require(self.o.is_none(), Refusal::Full)?;
        self.check_character(seat)?;
        change.seat(seat.clone());
        change.start_game();
        Ok(())
    }

    fn act(
        &self,
        request: &Request,
        context: &Context,
        change: &mut Change,
    ) -> Result<(), Refusal> {
        let me = self.side_of(request.actor)?;
        let mine = |mark| self.holds(request.actor, mark);
        self.validate(request)?;
        if self.has_taken_effect(request, me) {
            return Ok(());
        }
        self.check_numbers(request, me)?;

        match request.action {
            Action::Move { played, think_time, .. } => {
                let (_, turn) = self.game_in_progress()?;
                require(mine(turn), Refusal::NotYourTurn)?;
                let timing = MoveTiming { arrival: context.arrival, think_time };
                change.play(turn, self.on_board(played)?, timing)?;
            }
            Action::Resign { whole_series: true, .. } if self.is_in_series() => {
                self.check_open()?;
                change.forfeit(Ending::Resignation { winner: me.other() });
            }
            Action::Resign { mark, .. } => {
                let (_, turn) = self.game_in_progress()?;
                let loser = mark.unwrap_or(if mine(turn) { turn } else { me });
                change.end_game(Ending::Resignation { winner: loser.other() });
            }
            Action::ClaimWin => {
                let (game, turn) = self.game_in_progress()?;
                let times = [game.claimable_time, self.leaver_claimable_time(context.attendance)];
                let time = times.into_iter().flatten().min().filter(|_| !mine(turn));
                let time = time.ok_or(Refusal::ClaimNotAllowed)?;
                require(context.arrival > time, Refusal::ClaimTooEarly)?;
                require(context.alive_time >= time, Refusal::UptimeUnconfirmed(time))?;
                change.end_game(Ending::NoShow { winner: me });
            }
            Action::OfferDraw { id, .. } => {
                let (game, _) = self.game_in_progress()?;
                if game.draw == Some(Proposal::OfferedBy(me.other())) {
                    change.offer_draw(me, id);
                    change.end_game(Ending::Agreement);
                } else if game.draw != Some(Proposal::OfferedBy(me)) {
                    require(!game.draw_offers[me as usize].are_used_up(), Refusal::TooManyOffers)?;
                    change.offer_draw(me, id);
                }
            }
            Action::DeclineDraw { .. } => {
                if self.game_in_progress()?.0.draw == Some(Proposal::OfferedBy(me.other())) {
                    change.decline_draw(me);
                }
            }
            Action::OfferRematch { id } => {
                let standing = self.rematch_proposal()?;
                if standing == Some(Proposal::OfferedBy(me.other())) || !self.has_two_players() {
                    change.offer_rematch(me, id);
                    change.start_game();
                } else if standing != Some(Proposal::OfferedBy(me)) {
                    let offers = &self.rematch.offers[me as usize];
                    require(!offers.are_used_up(), Refusal::TooManyOffers)?;
                    change.offer_rematch(me, id);
                }
            }
            Action::DeclineRematch => {
                let has_declined = self.rematch_proposal()? == Some(Proposal::DeclinedBy(me));
                require(!self.is_in_series(), Refusal::SeriesInProgress)?;
                if !has_declined && !self.rematch.both_declined {
                    change.decline_rematch(me);
                }
            }
            Action::WithdrawRematch => {
                if self.rematch_proposal()? == Some(Proposal::OfferedBy(me)) {
                    change.withdraw_rematch(me);
                }
            }
            Action::Close => {
                require(!self.is_in_series(), Refusal::SeriesInProgress)?;
                let must_play_on =
                    self.game_in_progress().is_ok_and(|(game, _)| match self.policy().closing {
                        Closing::Always => false,
                        Closing::UntilAnyMove => !game.play.moves().is_empty(),
                        Closing::UntilOwnMove => game.has_moved(me),
                    });
                require(!must_play_on, Refusal::GameInProgress)?;
                change.close(Some(me));
            }
            Action::Rule { winner } => {
                self.game_in_progress()?;
                change.end_game(Ending::Ruling { winner });
            }
            Action::Malformed(why) => return Err(Refusal::Malformed(why)),
        }
        Ok(())
    }

    /// On a shared device this is X, who speaks for both. So does a moderator.
    fn side_of(&self, actor: Actor) -> Result<Mark, Refusal> {
        match actor {
            Actor::Moderator => return Ok(Mark::X),
            Actor::Player(id) => {
                self.check_visible(Onlooker { player: Some(id), has_key: false })?
            }
            Actor::Computer => {}
        }
        self.marks_of(actor).next().ok_or(Refusal::NotSeated)
    }

    fn validate(&self, request: &Request) -> Result<(), Refusal> {
        let form = |holds, why| require(holds, Refusal::Malformed(why));
        match request.action {
            Action::Move { played, .. } => _ = self.on_board(played)?,
            Action::OfferDraw { .. } | Action::DeclineDraw { .. } => {
                form(self.has_two_players(), "error-draw-needs-two")?;
            }
            Action::Resign { mark: Some(mark), .. } => {
                form(self.holds(request.actor, mark), "error-resign-other")?;
            }
            Action::Malformed(why) => return Err(Refusal::Malformed(why)),
            _ => {}
        }
        if let Some(number) = request.action.move_number() {
            form(number > 0, "error-move-number")?;
            form(request.game_number.is_some(), "error-move-number-alone")?;
        }
        form(request.game_number.is_none_or(|number| number > 0), "error-game-number")
    }

    fn check_numbers(&self, request: &Request, me: Mark) -> Result<(), Refusal> {
        if let Some(number) = request.action.move_number() {
            let game = self.game.as_ref().ok_or(Refusal::Stale)?;
            // An offer survives its maker's own move, which the answer may have crossed in transit.
            let has_crossed = !matches!(request.action, Action::Move { .. })
                && game.draw == Some(Proposal::OfferedBy(me.other()))
                && game.turn() == Some(me)
                && number == game.next_move_number() - 1;
            require(number == game.next_move_number() || has_crossed, Refusal::Stale)?;
        }
        let is_current = request.game_number.is_none_or(|number| number == self.game_number());
        require(is_current, Refusal::Stale)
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

    /// The game in progress, and the side to move.
    fn game_in_progress(&self) -> Result<(&Game, Mark), Refusal> {
        let game = self.latest_game()?;
        Ok((game, game.turn().ok_or(Refusal::GameOver)?))
    }

    /// The latest offer or decline of a rematch. Fails while a game is in progress.
    fn rematch_proposal(&self) -> Result<Option<Proposal>, Refusal> {
        require(self.latest_game()?.end.is_some(), Refusal::GameInProgress)?;
        Ok(self.rematch.proposal)
    }
}

fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

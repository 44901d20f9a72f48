use std::time::Duration;

use noughts_engine::coach;
use noughts_proto::{
    internal::v1::{GetOpponentRequest, GetOpponentResponse, roster_service_server::RosterService},
    v1::{self, opponent_service_server::OpponentService, *},
};
use noughts_roster::{Difficulty, Opponent};
use noughts_rules::Position;
use noughts_service::{CallerExt, Reply, Settings};
use tonic::{Request, Response, Status, transport};

use crate::{coaching, play::Players, thinkers::Thinkers};

/// The coach counts its steps, and is done well before these unless the machine is busy.
const TIME_TO_ANALYZE: Duration = Duration::from_secs(1);
const TIME_TO_REVIEW: Duration = Duration::from_secs(3);

pub(crate) struct Api {
    settings: Settings,
    players: Players,
    /// For the moves that rooms are owed, which nothing that a player asks can hold up.
    for_rooms: Thinkers,
    for_the_public: Thinkers,
}

impl Api {
    pub(crate) fn new(settings: &Settings) -> Result<Self, transport::Error> {
        Ok(Self {
            settings: settings.clone(),
            players: Players::new(&settings.roster)?,
            for_rooms: Thinkers::new(10),
            for_the_public: Thinkers::new(19),
        })
    }

    fn find(&self, asked: &str) -> Result<&Opponent, Status> {
        self.settings.roster.opponent(asked).ok_or_else(|| {
            let ids = Vec::from_iter(self.settings.roster.opponents().map(|it| &*it.identity.id));
            ErrorReason::OpponentNotFound
                .status(format!("There is no such opponent. Choose one of: {}.", ids.join(", ")))
        })
    }

    /// A room outlives a roster, and its game must go on.
    fn find_for_room(&self, id: &str) -> Result<&Opponent, Status> {
        self.find(id).or_else(|not_found| {
            let stand_in = self.settings.roster.opponent("nino").ok_or(not_found)?;
            tracing::warn!("{id:?} is no longer in the roster, so nino moves in its rooms");
            Ok(stand_in)
        })
    }

    fn show(&self, opponent: &Opponent) -> v1::Opponent {
        let difficulty = match opponent.difficulty {
            Difficulty::Easy => v1::Difficulty::Easy,
            Difficulty::Medium => v1::Difficulty::Medium,
            Difficulty::Hard => v1::Difficulty::Hard,
        };
        v1::Opponent {
            id: opponent.identity.id.clone(),
            name: opponent.identity.name.clone(),
            difficulty: difficulty.into(),
            description: opponent.description.clone(),
            image_url: self.settings.portrait_url(&opponent.identity.id),
        }
    }
}

#[tonic::async_trait]
impl OpponentService for Api {
    async fn list_opponents(
        &self,
        _: Request<ListOpponentsRequest>,
    ) -> Reply<ListOpponentsResponse> {
        let opponents = self.settings.roster.opponents().map(|it| self.show(it)).collect();
        Ok(Response::new(ListOpponentsResponse { opponents }))
    }

    async fn choose_move(&self, request: Request<ChooseMoveRequest>) -> Reply<ChooseMoveResponse> {
        // The gateway lets nobody call this without a token, so a call with no player is rooms'.
        let is_owed = request.optional_caller().is_none();
        let ChooseMoveRequest { opponent_id, position, seed } = request.into_inner();
        let (opponent, thinkers) = if is_owed {
            (self.find_for_room(&opponent_id)?, &self.for_rooms)
        } else {
            (self.find(&opponent_id)?, &self.for_the_public)
        };
        let position = Position::try_from(position.unwrap_or_default())?;
        let chosen = self.players.choose(opponent, position, seed, thinkers).await?;
        Ok(Response::new(ChooseMoveResponse { r#move: chosen.map(Into::into) }))
    }

    async fn analyze(&self, request: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        let position = Position::try_from(request.into_inner().position.unwrap_or_default())?;
        let thinking = (self.for_the_public)
            .think(TIME_TO_ANALYZE, move |time_is_up| coach::analyze(&position, time_is_up));
        Ok(Response::new(thinking.await?.map(coaching::analysis).unwrap_or_default()))
    }

    async fn review_game(&self, request: Request<ReviewGameRequest>) -> Reply<ReviewGameResponse> {
        let game = coaching::game(request.get_ref())?;
        let thinking = (self.for_the_public)
            .think(TIME_TO_REVIEW, move |time_is_up| coach::review(&game, time_is_up));
        let moves = thinking.await?.into_iter().map(coaching::remark).collect();
        Ok(Response::new(ReviewGameResponse { moves }))
    }
}

#[tonic::async_trait]
impl RosterService for Api {
    async fn get_opponent(
        &self,
        request: Request<GetOpponentRequest>,
    ) -> Reply<GetOpponentResponse> {
        let opponent = self.find(&request.get_ref().opponent_id)?;
        Ok(Response::new(GetOpponentResponse { opponent: Some(self.show(opponent)) }))
    }
}

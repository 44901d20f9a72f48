use std::time::Instant;

use noughts_proto::{
    internal::v1::{GetOpponentRequest, GetOpponentResponse, roster_service_server::RosterService},
    v1::{
        self, ChooseMoveRequest, ChooseMoveResponse, ErrorReason, ListOpponentsRequest,
        ListOpponentsResponse, opponent_service_server::OpponentService,
    },
};
use noughts_rules::Position;
use noughts_service::{Settings, observe::describe_current_span};
use opentelemetry::{KeyValue, metrics::Histogram};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use tonic::{Request, Response, Status};

use crate::roster::{Opponent, Roster};

pub(crate) struct Api {
    pub roster: Roster,
    pub settings: Settings,
    pub thinking_time: Histogram<f64>,
}

impl Api {
    fn show(&self, opponent: &Opponent) -> v1::Opponent {
        v1::Opponent {
            id: opponent.id.clone(),
            name: opponent.name.clone(),
            difficulty: opponent.difficulty().into(),
            description: opponent.description.clone(),
            image_url: self.settings.portrait_url(&opponent.id),
        }
    }
}

#[tonic::async_trait]
impl OpponentService for Api {
    async fn list_opponents(
        &self,
        _: Request<ListOpponentsRequest>,
    ) -> Result<Response<ListOpponentsResponse>, Status> {
        let opponents = self.roster.opponents.iter().map(|opponent| self.show(opponent)).collect();
        Ok(Response::new(ListOpponentsResponse { opponents }))
    }

    async fn choose_move(
        &self,
        request: Request<ChooseMoveRequest>,
    ) -> Result<Response<ChooseMoveResponse>, Status> {
        let ChooseMoveRequest { opponent_id, position, seed } = request.into_inner();
        let opponent = self.roster.find(&opponent_id)?;
        let position = Position::try_from(position.unwrap_or_default())?;
        // A named generator, because what `StdRng` makes of a seed may change with its version.
        let mut rng =
            Xoshiro256PlusPlus::seed_from_u64(seed.map_or_else(rand::random, i64::cast_unsigned));
        // On the classic board a choice is a few lookups, so it can run on an async thread.
        let start = Instant::now();
        let chosen = opponent.strength().choose(&position, &mut rng);
        let who = [KeyValue::new("noughts.opponent.id", opponent.id.clone())];
        self.thinking_time.record(start.elapsed().as_secs_f64(), &who);
        describe_current_span(|| who);
        let chosen = chosen.ok_or_else(|| {
            ErrorReason::InvalidRules
                .status(format!("{} does not play by those rules.", opponent.name))
        })?;
        Ok(Response::new(ChooseMoveResponse { r#move: Some(chosen.into()) }))
    }
}

#[tonic::async_trait]
impl RosterService for Api {
    async fn get_opponent(
        &self,
        request: Request<GetOpponentRequest>,
    ) -> Result<Response<GetOpponentResponse>, Status> {
        let opponent = self.roster.find(&request.get_ref().opponent_id)?;
        Ok(Response::new(GetOpponentResponse { opponent: Some(self.show(opponent)) }))
    }
}

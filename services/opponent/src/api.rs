use std::time::Duration;

use noughts_base::LogThrottle;
use noughts_engine::coach;
use noughts_locales::{Catalogue, message};
use noughts_proto::{
    internal::v1::{GetOpponentRequest, GetOpponentResponse, roster_service_server::RosterService},
    v1::{self, opponent_service_server::OpponentService, *},
};
use noughts_roster::{Difficulty, Opponent};
use noughts_rules::Game;
use noughts_service::{CallerExt, Deployment, Reply, language_of};
use tonic::{Request, Response, Status, transport};

use crate::{coaching, play::MoveChooser, search_pool::SearchPool};

/// The coach counts its steps, and is done well before these unless the machine is busy.
const ANALYZE_BUDGET: Duration = Duration::from_secs(1);
const REVIEW_BUDGET: Duration = Duration::from_millis(2700);

pub(crate) struct Api {
    deployment: Deployment,
    chooser: MoveChooser,
    /// For the computer's moves in rooms, so that no player's request can delay them.
    rooms_pool: SearchPool,
    public_pool: SearchPool,
}

impl Api {
    pub(crate) fn new(deployment: &Deployment) -> Result<Self, transport::Error> {
        Ok(Self {
            deployment: deployment.clone(),
            chooser: MoveChooser::new(&deployment.roster)?,
            rooms_pool: SearchPool::new(10),
            public_pool: SearchPool::new(19),
        })
    }

    fn find(&self, asked: &str) -> Result<&Opponent, Status> {
        self.deployment.roster.opponent(asked).ok_or_else(|| {
            let ids = Vec::from_iter(self.deployment.roster.opponents().map(|it| &*it.identity.id));
            ErrorReason::OpponentNotFound
                .status(message!("error-no-such-opponent", choices = ids.join(", ")))
        })
    }

    /// A room's game must go on even if its opponent has been removed from the roster.
    fn find_for_room(&self, id: &str) -> Result<&Opponent, Status> {
        self.find(id).or_else(|not_found| {
            let stand_in = self.deployment.roster.opponent("nino").ok_or(not_found)?;
            static THROTTLE: LogThrottle = LogThrottle::every(Duration::from_mins(1));
            if THROTTLE.allows() {
                tracing::warn!("{id:?} is no longer in the roster, so nino moves in its rooms");
            }
            Ok(stand_in)
        })
    }

    fn language<T>(&self, request: &Request<T>) -> &'static Catalogue {
        language_of(request.metadata().as_ref(), self.deployment.locales)
    }

    fn show(&self, opponent: &Opponent, language: &Catalogue) -> v1::Opponent {
        let difficulty = match opponent.difficulty {
            Difficulty::Easy => v1::Difficulty::Easy,
            Difficulty::Medium => v1::Difficulty::Medium,
            Difficulty::Hard => v1::Difficulty::Hard,
        };
        v1::Opponent {
            id: opponent.identity.id.clone(),
            name: opponent.identity.name.clone(),
            difficulty: difficulty.into(),
            description: opponent.description.clone().unwrap_or_else(|| {
                language.say(&message!("opponent-description", id = opponent.identity.id))
            }),
            image_url: self.deployment.portrait_url(&opponent.identity.id),
        }
    }
}

#[tonic::async_trait]
impl OpponentService for Api {
    async fn list_opponents(
        &self,
        request: Request<ListOpponentsRequest>,
    ) -> Reply<ListOpponentsResponse> {
        let language = self.language(&request);
        let opponents =
            self.deployment.roster.opponents().map(|it| self.show(it, language)).collect();
        Ok(Response::new(ListOpponentsResponse { opponents }))
    }

    async fn choose_move(&self, request: Request<ChooseMoveRequest>) -> Reply<ChooseMoveResponse> {
        // The gateway lets nobody call this without a token, so only rooms calls with no player.
        let is_from_rooms = request.optional_caller().is_none();
        let ChooseMoveRequest { opponent_id, position, seed } = request.into_inner();
        let (opponent, pool) = if is_from_rooms {
            (self.find_for_room(&opponent_id)?, &self.rooms_pool)
        } else {
            (self.find(&opponent_id)?, &self.public_pool)
        };
        let game = Game::try_from(position.unwrap_or_default())?;
        let chosen = self.chooser.choose(opponent, game, seed, pool).await?;
        Ok(Response::new(ChooseMoveResponse { r#move: chosen.map(Into::into) }))
    }

    async fn analyze(&self, request: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        let language = self.language(&request);
        let game = Game::try_from(request.into_inner().position.unwrap_or_default())?;
        let search = (self.public_pool)
            .run(ANALYZE_BUDGET, move |time_is_up| coach::analyze(&game, time_is_up));
        Ok(Response::new(
            search.await?.map(|it| coaching::analysis(it, language)).unwrap_or_default(),
        ))
    }

    async fn review_game(&self, request: Request<ReviewGameRequest>) -> Reply<ReviewGameResponse> {
        let (game, language) = (coaching::game(request.get_ref())?, self.language(&request));
        let search = (self.public_pool)
            .run(REVIEW_BUDGET, move |time_is_up| coach::review(&game, time_is_up));
        let moves =
            search.await?.into_iter().map(|it| coaching::move_review(it, language)).collect();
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
        Ok(Response::new(GetOpponentResponse {
            opponent: Some(self.show(opponent, self.language(&request))),
        }))
    }
}

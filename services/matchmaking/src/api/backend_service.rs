use std::time::Duration;

use futures_util::TryStreamExt;
use noughts_base::wall_time;
use noughts_locales::message;
use noughts_proto::{
    internal::v1::{FindRequestedMatchRequest, seating_service_client::SeatingServiceClient},
    read_duration, timestamp,
    v1::{backend_service_server::BackendService, export_my_data_response::Part, *},
};
use noughts_service::{CallerExt, Claims, Reply};
use tonic::{Code, Request, Response, Status, codegen::BoxStream};

use super::Api;
use crate::{
    matches,
    players::{Details, PlayerRef},
    seats,
    validation::require,
};

const DEFAULT_TTL: Duration = Duration::from_hours(24);
const MAX_TTL: Duration = Duration::from_hours(366 * 24);

#[tonic::async_trait]
impl BackendService for Api {
    async fn ensure_player(
        &self,
        request: Request<EnsurePlayerRequest>,
    ) -> Reply<EnsurePlayerResponse> {
        let EnsurePlayerRequest { external_id, name, name_locked, oidc_subject } =
            request.into_inner();
        let name = seats::well_formed_name("name", name.as_deref())?;
        check_id("external_id", &external_id)?;
        let account = self.account(oidc_subject)?;
        let details =
            Details { external_id: &external_id, name, is_name_locked: name_locked, account };
        let check_name =
            |name: &str| seats::check_not_blocked(&self.deployment.roster, "name", name);
        let (player, created) = self.players.ensure(details, check_name).await?;
        Ok(Response::new(EnsurePlayerResponse { player: Some(player.into()), created }))
    }

    async fn issue_token(&self, request: Request<IssueTokenRequest>) -> Reply<IssueTokenResponse> {
        let IssueTokenRequest { player_id, ttl } = request.into_inner();
        let claims = self.players.named(&player_id).await?.new_claims()?;
        let ttl = ttl.map_or(Some(DEFAULT_TTL), read_duration).unwrap_or_default();
        require(!ttl.is_zero() && ttl <= MAX_TTL, || {
            message!("error-ttl", field = "ttl", max = MAX_TTL.as_secs())
        })?;
        let expire_time = wall_time() + ttl;
        let token = self.tokens.issue(Claims { expire_time: Some(expire_time), ..claims });
        Ok(Response::new(IssueTokenResponse { token, expire_time: timestamp(expire_time) }))
    }

    async fn create_match(&self, call: Request<CreateMatchRequest>) -> Reply<CreateMatchResponse> {
        let mut rooms = SeatingServiceClient::new(self.rooms.clone());
        let checked =
            matches::room_for(&self.players, &self.deployment.roster, call.get_ref().clone());
        let room = match checked.await {
            Ok(request) => rooms.create_room(call.pass_on(request)).await?.into_inner().room,
            // A retry gets its room, although one of its players has been suspended or deleted since.
            Err(refusal) if matches!(refusal.code(), Code::NotFound | Code::PermissionDenied) => {
                let request_id = matches::stored_request_id(&call.get_ref().request_id);
                let found = rooms
                    .find_requested_match(call.pass_on(FindRequestedMatchRequest { request_id }));
                Some(found.await?.into_inner().room.ok_or(refusal)?)
            }
            Err(refusal) => return Err(refusal),
        };
        Ok(Response::new(CreateMatchResponse { room }))
    }

    type ExportPlayerStream = BoxStream<ExportPlayerResponse>;

    async fn export_player(
        &self,
        request: Request<ExportPlayerRequest>,
    ) -> Reply<Self::ExportPlayerStream> {
        use export_player_response::Part as Same;
        let parts =
            self.exporter.export(self.players.named(&request.get_ref().player_id).await?).await?;
        Ok(Response::new(Box::pin(parts.map_ok(|part| ExportPlayerResponse {
            part: Some(match part {
                Part::Profile(it) => Same::Profile(it),
                Part::Room(it) => Same::Room(it),
                Part::Game(it) => Same::Game(it),
                Part::RatingChange(it) => Same::RatingChange(it),
                Part::Request(it) => Same::Request(it),
                Part::Action(it) => Same::Action(it),
            }),
        }))))
    }
}

impl Api {
    /// `None` if the subject was left out.
    fn account(&self, subject: String) -> Result<Option<Account>, Status> {
        if subject.is_empty() {
            return Ok(None);
        }
        check_id("oidc_subject", &subject)?;
        require(self.provider.is_some(), || message!("error-no-provider", field = "oidc_subject"))?;
        Ok(self.provider.as_ref().map(|provider| provider.account(subject)))
    }
}

fn check_id(field: &str, id: &str) -> Result<(), Status> {
    require(PlayerRef::external(id).is_some(), || {
        message!("error-external-id", field = field, max = PlayerRef::MAX_EXTERNAL_ID_BYTES)
    })
}

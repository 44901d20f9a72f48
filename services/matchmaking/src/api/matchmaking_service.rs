use noughts_proto::{
    RoomId,
    v1::{
        matchmaking_service_server::MatchmakingService, room_service_client::RoomServiceClient, *,
    },
    variants::{VARIANTS, board_name, how_to_play},
};
use noughts_service::{CallerExt, RATE_LIMITS_ON, Reply, language_of};
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::Api;
use crate::{players::Player, ratings::leaderboard};

#[tonic::async_trait]
impl MatchmakingService for Api {
    async fn list_characters(
        &self,
        _: Request<ListCharactersRequest>,
    ) -> Reply<ListCharactersResponse> {
        let characters = self.invites.characters().collect();
        Ok(Response::new(ListCharactersResponse { characters }))
    }

    async fn list_variants(
        &self,
        request: Request<ListVariantsRequest>,
    ) -> Reply<ListVariantsResponse> {
        let language = language_of(request.metadata().as_ref(), self.deployment.locales);
        let variant = |(id, rules): (&str, Rules)| Variant {
            id: id.into(),
            name: language.say(&board_name(&rules)),
            description: language.say(&how_to_play(&rules)),
            rules: Some(rules),
        };
        Ok(Response::new(ListVariantsResponse { variants: VARIANTS.map(variant).into() }))
    }

    async fn create_invite(
        &self,
        request: Request<CreateInviteRequest>,
    ) -> Reply<CreateInviteResponse> {
        let room = self.invites.create(self.player(&request).await?, request.into_inner()).await?;
        Ok(Response::new(CreateInviteResponse { room }))
    }

    async fn get_invite(&self, request: Request<GetInviteRequest>) -> Reply<GetInviteResponse> {
        self.invites.get(request).await.map(Response::new)
    }

    async fn accept_invite(
        &self,
        request: Request<AcceptInviteRequest>,
    ) -> Reply<AcceptInviteResponse> {
        let room = self.invites.accept(self.player(&request).await?, request.into_inner()).await?;
        Ok(Response::new(AcceptInviteResponse { room }))
    }

    async fn start_computer_game(
        &self,
        request: Request<StartComputerGameRequest>,
    ) -> Reply<StartComputerGameResponse> {
        let player = self.player(&request).await?;
        let room = self.invites.start_computer_game(player, request.into_inner()).await?;
        Ok(Response::new(StartComputerGameResponse { room }))
    }

    async fn start_shared_game(
        &self,
        request: Request<StartSharedGameRequest>,
    ) -> Reply<StartSharedGameResponse> {
        let player = self.player(&request).await?;
        let room = self.invites.start_shared_game(player, request.into_inner()).await?;
        Ok(Response::new(StartSharedGameResponse { room }))
    }

    type FindMatchStream = BoxStream<FindMatchResponse>;

    async fn find_match(&self, request: Request<FindMatchRequest>) -> Reply<Self::FindMatchStream> {
        let (player, is_limited) =
            (request.claims()?, request.metadata().contains_key(RATE_LIMITS_ON));
        let search = self.quick_match.find(&self.players, player, request.into_inner(), is_limited);
        search.await.map(Response::new)
    }

    async fn get_leaderboard(
        &self,
        request: Request<GetLeaderboardRequest>,
    ) -> Reply<GetLeaderboardResponse> {
        let caller = request.optional_caller();
        let page = leaderboard(
            &self.ratings,
            request.into_inner(),
            caller,
            self.deployment.settings.public_names,
        );
        page.await.map(Response::new)
    }

    async fn get_rating_changes(
        &self,
        request: Request<GetRatingChangesRequest>,
    ) -> Reply<GetRatingChangesResponse> {
        let id: RoomId = request.get_ref().room_id.parse()?;
        // Only rooms knows whether the caller may see it.
        let of_room = request.pass_on(GetRoomRequest { room_id: id.to_string() });
        RoomServiceClient::new(self.rooms.clone()).get_room(of_room).await?;
        let [x, o] = self.ratings.rating_changes(id).await?;
        Ok(Response::new(GetRatingChangesResponse { x, o }))
    }
}

impl Api {
    async fn player<T: Sync>(&self, request: &Request<T>) -> Result<Player, Status> {
        Ok(self.players.caller(request.claims()?).await?.player)
    }
}

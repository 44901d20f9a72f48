//! A player's identity: guests, names, device codes, sign-in, export and deletion.

use noughts_proto::v1::{
    export_my_data_response::Part, player_service_client::PlayerServiceClient, *,
};

use crate::{
    Client, Error,
    client::rpc,
    connection::{ATTEMPT_TIMEOUT, with_timeout},
    error::required,
    lobby::request_id,
};

impl Client {
    /// Makes a new player. Keep the token, and give it to [`with_token`](Self::with_token).
    ///
    /// If a reply is lost, the retry makes another guest, and the first is never used.
    pub async fn create_guest(&self, name: Option<&str>) -> Result<CreateGuestResponse, Error> {
        // A token that the server no longer accepts would get this call refused too.
        let visitor = self.without_token();
        let request = CreateGuestRequest { name: name.map(Into::into) };
        rpc!(visitor, PlayerServiceClient::create_guest, request).await
    }

    /// This client's player, and a token to keep in place of the old one.
    pub async fn me(&self) -> Result<GetMeResponse, Error> {
        rpc!(self, PlayerServiceClient::get_me, GetMeRequest {}).await
    }

    /// Sets the default name for new seats. By default strangers see the player's alias instead.
    pub async fn rename(&self, name: &str) -> Result<Player, Error> {
        let request = UpdateMeRequest { name: Some(name.into()), clear_name: false };
        required(rpc!(self, PlayerServiceClient::update_me, request).await?.player)
    }

    /// Takes this player's name away.
    pub async fn clear_name(&self) -> Result<Player, Error> {
        let request = UpdateMeRequest { name: None, clear_name: true };
        required(rpc!(self, PlayerServiceClient::update_me, request).await?.player)
    }

    /// Makes a code that signs this player in on another device. Its link opens the web app.
    pub async fn create_device_code(&self) -> Result<CreateDeviceCodeResponse, Error> {
        rpc!(self, PlayerServiceClient::create_device_code, CreateDeviceCodeRequest::default())
            .await
    }

    /// Redeems a device code or its link. A code works once, and this call's own retries are safe.
    pub async fn redeem_device_code(&self, code: &str) -> Result<RedeemDeviceCodeResponse, Error> {
        let visitor = self.without_token();
        let request = RedeemDeviceCodeRequest { code: code.into(), request_id: request_id() };
        rpc!(visitor, PlayerServiceClient::redeem_device_code, request).await
    }

    /// Signs in with an OpenID Connect id token. If the account is new to the server and this
    /// client's player is a guest, the account is linked to that guest.
    pub async fn sign_in(&self, id_token: &str) -> Result<SignInResponse, Error> {
        rpc!(self, PlayerServiceClient::sign_in, SignInRequest { id_token: id_token.into() }).await
    }

    /// Revokes all of this player's tokens, this client's too, and gives the one to use from now on.
    pub async fn sign_out_everywhere(&self) -> Result<String, Error> {
        let request = SignOutEverywhereRequest { request_id: request_id() };
        Ok(rpc!(self, PlayerServiceClient::sign_out_everywhere, request).await?.token)
    }

    /// Everything that the server holds about this player: a profile, each room followed by its
    /// games, and then their rating changes, request ids and what moderators did.
    pub async fn export(&self) -> Result<Vec<Part>, Error> {
        let mut stream =
            rpc!(self, PlayerServiceClient::export_my_data, ExportMyDataRequest {}).await?;
        let mut parts = Vec::new();
        while let Some(message) = with_timeout(ATTEMPT_TIMEOUT, stream.message()).await? {
            parts.extend(message.part);
        }
        Ok(parts)
    }

    /// Deletes this player for good, and resigns their games.
    pub async fn delete_me(&self) -> Result<(), Error> {
        rpc!(self, PlayerServiceClient::delete_me, DeleteMeRequest {}).await.map(drop)
    }
}

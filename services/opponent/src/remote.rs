//! An operator's own opponent: any server that implements `ChooseMove`.
//!
//! That server is called over a bare channel and never a `Link`, so it is sent the question and
//! nothing else: no key, token, player or trace.

use std::{error::Error, iter, time::Duration};

use noughts_locales::Locales;
use noughts_proto::explain_illegal_move;
use noughts_proto::v1::{ChooseMoveRequest, opponent_service_client::OpponentServiceClient};
use noughts_rules::{Game, Move};
use tokio::time::timeout;
use tonic::{
    Request,
    transport::{self, Channel, ClientTlsConfig, Endpoint, Uri},
};

/// After this and a wait for a search thread, a built-in move is still in time for the room.
const TIMEOUT: Duration = Duration::from_secs(2);
const MAX_REPLY_BYTES: usize = 4096;

pub(crate) struct RemoteOpponent(OpponentServiceClient<Channel>);

impl RemoteOpponent {
    /// Connects lazily, so the server need not be up yet.
    pub(crate) fn at(url: &Uri) -> Result<Self, transport::Error> {
        let mut endpoint = Endpoint::from(url.clone())
            .connect_timeout(TIMEOUT)
            // Gives up a connection that died silently, so that a later call makes a new one.
            .http2_keep_alive_interval(Duration::from_secs(300));
        if url.scheme_str() == Some("https") {
            endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?;
        }
        let client = OpponentServiceClient::new(endpoint.connect_lazy());
        Ok(Self(client.max_decoding_message_size(MAX_REPLY_BYTES)))
    }

    /// A legal move, or the reason to log.
    pub(crate) async fn ask(
        &self,
        id: &str,
        game: &Game,
        seed: Option<i64>,
    ) -> Result<Move, String> {
        let question =
            ChooseMoveRequest { opponent_id: id.into(), position: Some(game.into()), seed };
        let mut request = Request::new(question);
        request.set_timeout(TIMEOUT);
        let reply = match timeout(TIMEOUT, self.0.clone().choose_move(request)).await {
            Ok(Ok(reply)) => reply.into_inner().r#move.unwrap_or_default(),
            Ok(Err(status)) if !is_a_timeout(&status) => {
                // Quoted and cut, since the words are another program's.
                let root = iter::successors(status.source(), |&error| error.source()).last();
                let words = root.map_or(status.message().into(), ToString::to_string);
                let words: String = words.chars().take(200).collect();
                return Err(format!("the call failed ({:?}: {words:?})", status.code()));
            }
            _ => return Err(format!("it did not answer within {} seconds", TIMEOUT.as_secs())),
        };
        let legal = Move::try_from(reply).and_then(|it| game.position().clone().play(it));
        legal.map_err(|why| {
            let why = Locales::original().say(&explain_illegal_move(why));
            format!("its move was illegal ({why} It sent {reply:?})")
        })
    }
}

/// tonic calls its own deadline a cancellation.
fn is_a_timeout(status: &tonic::Status) -> bool {
    matches!(status.code(), tonic::Code::DeadlineExceeded | tonic::Code::Cancelled)
}

//! Asking the computer about positions and games. None of this changes a room.

use noughts_proto::v1::{opponent_service_client::OpponentServiceClient, *};

use crate::{Client, Error, client::rpc, error::required};

impl Client {
    /// What a computer player would do in a position outside any room.
    pub async fn choose_move(
        &self,
        opponent_id: &str,
        position: Position,
        seed: Option<i64>,
    ) -> Result<Move, Error> {
        let request =
            ChooseMoveRequest { opponent_id: opponent_id.into(), position: Some(position), seed };
        required(rpc!(self, OpponentServiceClient::choose_move, request).await?.r#move)
    }

    /// Every legal move, best first, and a hint. Do not offer hints in a live game between people.
    pub async fn analyze(&self, position: Position) -> Result<AnalyzeResponse, Error> {
        rpc!(self, OpponentServiceClient::analyze, AnalyzeRequest { position: Some(position) })
            .await
    }

    /// The coach's view of each move of a game, which was played by a room's `rules`.
    pub async fn review(
        &self,
        rules: Option<Rules>,
        game: &Game,
    ) -> Result<Vec<MoveReview>, Error> {
        let request =
            ReviewGameRequest { rules, first_mark: game.first_mark, moves: game.moves.clone() };
        Ok(rpc!(self, OpponentServiceClient::review_game, request).await?.moves)
    }
}

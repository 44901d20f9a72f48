//! What the screens can ask of the server, and what comes back.

use noughts_client::{
    RoomLink, SeatChoice,
    v1::{ErrorReason, GetInviteResponse, Opponent, Player, Room},
};

use crate::{
    Error,
    session::{Session, reach},
};

#[derive(Clone)]
pub(crate) enum Call {
    ListOpponents,
    PlayComputer { opponent_id: String },
    PlayShared { x: Sitter, o: Sitter },
    Invite(Sitter),
    Join { room_id: String, sitter: Sitter },
    OpenLink(String),
    InRoom(Box<Room>, Command),
}

/// What a seat's form says. An empty name is left out.
#[derive(Clone)]
pub(crate) struct Sitter {
    pub name: String,
    pub character_id: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    Move(i32),
    Resign,
    Claim,
    OfferRematch,
    DeclineRematch,
    WithdrawRematch,
    Stop,
}

pub(crate) enum Outcome {
    Opponents(Vec<Opponent>),
    /// With the player, if they now have a new name.
    Seated(Box<Room>, Option<Player>),
    /// Someone else took the seat first.
    TooLate(Box<Room>),
    Invite(Box<GetInviteResponse>),
    InviteElsewhere(Box<Session>, Box<GetInviteResponse>),
    Changed(Box<Room>),
}

impl Call {
    pub(crate) async fn send(self, session: Session) -> Result<Outcome, Error> {
        let client = &session.client;
        Ok(match self {
            Self::ListOpponents => Outcome::Opponents(client.opponents().await?),
            Self::PlayComputer { opponent_id } => {
                let room =
                    client.start_computer_game(&opponent_id, SeatChoice::default(), None).await?;
                Outcome::Seated(room.into(), None)
            }
            Self::PlayShared { x, o } => Outcome::Seated(
                client.start_shared_game(x.choice(), o.choice(), None).await?.into(),
                None,
            ),
            Self::Invite(sitter) => {
                sitter.seated_in(client.create_invite(sitter.choice(), None).await?, &session).await
            }
            Self::Join { room_id, sitter } => match client
                .accept_invite(&room_id, sitter.choice())
                .await
            {
                Err(error) if error.reason() == Some(ErrorReason::RoomFull) => {
                    Outcome::TooLate(client.room(&room_id).await?.room.unwrap_or_default().into())
                }
                room => sitter.seated_in(room?, &session).await,
            },
            Self::OpenLink(text) => open(text.parse()?, session).await?,
            Self::InRoom(room, command) => Outcome::Changed(Box::new(match command {
                Command::Move(square) => client.make_move(&room, square).await?,
                Command::Resign => client.resign(&room).await?,
                Command::Claim => client.claim_win(&room).await?,
                Command::OfferRematch => client.offer_rematch(&room).await?,
                Command::DeclineRematch => client.decline_rematch(&room).await?,
                Command::WithdrawRematch => client.withdraw_rematch(&room).await?,
                Command::Stop => client.close_room(&room.id).await?,
            })),
        })
    }
}

async fn open(link: RoomLink, session: Session) -> Result<Outcome, Error> {
    match link.server.filter(|server| *server != session.client.address()) {
        None => Ok(Outcome::Invite(session.client.invite(&link.room_id).await?.into())),
        Some(server) => {
            let session = Session::open(reach(&server).await?, session.profile).await?;
            let invite = session.client.invite(&link.room_id).await?;
            Ok(Outcome::InviteElsewhere(session.into(), invite.into()))
        }
    }
}

impl Sitter {
    fn choice(&self) -> SeatChoice {
        let choice = SeatChoice::default().character(&self.character_id);
        if self.name.is_empty() { choice } else { choice.name(&self.name) }
    }

    /// Also keeps the name for next time. The seat is taken, so that failing is no error.
    async fn seated_in(&self, room: Room, session: &Session) -> Outcome {
        let is_new_name = !self.name.is_empty() && self.name != session.player.name;
        let renamed = if is_new_name { session.client.rename(&self.name).await.ok() } else { None };
        Outcome::Seated(room.into(), renamed)
    }
}

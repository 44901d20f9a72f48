//! What the screens can ask of the server, and what comes back.

use std::time::Duration;

use noughts_client::{Client, RoomLink, SeatChoice, Watch, v1::*};
use tokio::time::sleep;

use crate::{
    Error,
    screens::{Review, Search},
    session::{Session, reach},
};

#[derive(Clone)]
pub(crate) enum Call {
    ListOpponents,
    /// An empty name clears it.
    Rename(String),
    PlayComputer {
        opponent_id: String,
    },
    PlayShared {
        x: Sitter,
        o: Sitter,
    },
    Invite(Sitter),
    Join {
        room_id: String,
        sitter: Sitter,
    },
    Search {
        sitter: Sitter,
        wish: Wish,
    },
    Leaderboard {
        page_token: String,
    },
    OpenLink(String),
    InRoom(Box<Room>, Command),
}

/// What a search asks for, besides the board.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub rated: bool,
    pub clock: Option<Clock>,
}

/// What a seat's form says. An empty name is left out.
#[derive(Clone)]
pub(crate) struct Sitter {
    pub name: String,
    pub character_id: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    Move(Move),
    Hint,
    /// The game with that number.
    Review(i32),
    Resign,
    Claim,
    OfferDraw,
    DeclineDraw,
    OfferRematch,
    DeclineRematch,
    WithdrawRematch,
    Stop,
}

pub(crate) enum Outcome {
    Opponents(Vec<Opponent>),
    Renamed(Player),
    /// With the name, if one was typed for a friend.
    Seated(Box<Room>, Option<String>),
    Searching(Search, Watch<FindMatchResponse>),
    /// Someone else took the seat first.
    TooLate(Box<Room>),
    Leaderboard(GetLeaderboardResponse),
    Invite(Box<GetInviteResponse>),
    InviteElsewhere(Box<Session>, Box<GetInviteResponse>),
    Changed(Box<Room>),
    /// For the room at that version.
    Hint(i64, AnalyzeResponse),
    Review(Box<Review>),
}

impl Call {
    pub(crate) async fn send(self, session: Session) -> Result<Outcome, Error> {
        let (client, rules) = (&session.client, Some(session.rules));
        let untimed = Some(session.rules.with_clock(None));
        Ok(match self {
            Self::ListOpponents => Outcome::Opponents(client.opponents().await?),
            Self::Rename(name) if name.is_empty() => Outcome::Renamed(client.clear_name().await?),
            Self::Rename(name) => Outcome::Renamed(client.rename(&name).await?),
            Self::PlayComputer { opponent_id } => {
                let room = client
                    .start_computer_game(&opponent_id, SeatChoice::default(), untimed)
                    .await?;
                Outcome::Seated(room.into(), None)
            }
            Self::PlayShared { x, o } => Outcome::Seated(
                client.start_shared_game(x.choice(), o.choice(), untimed).await?.into(),
                None,
            ),
            Self::Invite(sitter) => {
                let room = client.create_invite(sitter.choice(), rules).await?;
                Outcome::Seated(room.into(), Some(sitter.name))
            }
            Self::Join { room_id, sitter } => match client
                .accept_invite(&room_id, sitter.choice())
                .await
            {
                Err(error) if error.reason() == Some(ErrorReason::RoomFull) => {
                    Outcome::TooLate(client.room(&room_id).await?.room.unwrap_or_default().into())
                }
                room => Outcome::Seated(room?.into(), Some(sitter.name)),
            },
            Self::Search { sitter, wish: Wish { rated, clock } } => {
                // Strangers would seldom meet if this had to match too.
                let rules = session.rules.with_starter(Starter::Alternate).with_clock(clock);
                let search = client.find_match(sitter.choice(), Some(rules), rated);
                Outcome::Searching(Search::new(rules, rated), search)
            }
            Self::Leaderboard { page_token } => {
                Outcome::Leaderboard(client.leaderboard(rules, &page_token).await?)
            }
            Self::OpenLink(text) => open(text.parse()?, session).await?,
            Self::InRoom(room, command) => command.send(&room, client).await?,
        })
    }
}

impl Command {
    async fn send(self, room: &Room, client: &Client) -> Result<Outcome, Error> {
        Ok(Outcome::Changed(Box::new(match self {
            Self::Move(played) => client.play(room, played).await?,
            Self::Resign => client.resign(room).await?,
            Self::Claim => client.claim_win(room).await?,
            Self::OfferDraw => client.offer_draw(room).await?,
            Self::DeclineDraw => client.decline_draw(room).await?,
            Self::OfferRematch => client.offer_rematch(room).await?,
            Self::DeclineRematch => client.decline_rematch(room).await?,
            Self::WithdrawRematch => client.withdraw_rematch(room).await?,
            Self::Stop => client.close_room(&room.id).await?,
            Self::Hint => {
                let position = room.position().unwrap_or_default();
                return Ok(Outcome::Hint(room.version, client.analyze(position).await?));
            }
            Self::Review(number) => {
                let mut games = client.games(&room.id).await?.into_iter();
                let game = games.find(|game| game.number == number).unwrap_or_default();
                let remarks = client.review(room.rules, &game).await?;
                return Ok(Outcome::Review(Review::new(game, remarks).into()));
            }
        })))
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
}

/// Asks until the room's rated game has been counted.
pub(crate) async fn rating_changes(client: Client, room_id: String) -> [RatingChange; 2] {
    let mut pause = Duration::from_millis(250);
    loop {
        if let Ok(Some(changes)) = client.rating_changes(&room_id).await {
            return changes;
        }
        sleep(pause).await;
        pause = Duration::from_secs(10).min(pause * 3 / 2);
    }
}

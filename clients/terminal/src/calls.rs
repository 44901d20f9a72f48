//! What the screens can ask of the server, and what comes back.

use std::time::Duration;

use noughts_client::{Client, InviteOptions, RoomLink, SeatChoice, Watch, v1::*};
use tokio::time::sleep;

use crate::{
    Error,
    session::{InviteChoice, Session, connect},
};

#[derive(Clone)]
pub(crate) enum Call {
    ListOpponents,
    Rename(String),
    PlayComputer { opponent_id: String },
    PlayShared { x: SeatInput, o: SeatInput },
    Invite(SeatInput),
    Join { room_id: String, input: SeatInput },
    Search { input: SeatInput, options: SearchOptions },
    Leaderboard { page_token: String },
    OpenLink(String),
    InRoom(Box<Room>, Command),
}

/// What a search asks for, besides the board.
#[derive(Clone, Copy)]
pub(crate) struct SearchOptions {
    pub rated: bool,
    pub clock: Option<Clock>,
}

/// The name and character from a seat's form. An empty name is not sent.
#[derive(Clone)]
pub(crate) struct SeatInput {
    pub name: String,
    pub character_id: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    Move(Move),
    Hint,
    /// Reviews the game with this number.
    Review(i32),
    Resign,
    ResignSeries,
    Claim,
    OfferDraw,
    DeclineDraw,
    OfferRematch,
    DeclineRematch,
    WithdrawRematch,
    Stop,
}

pub(crate) enum Reply {
    Opponents(Vec<Opponent>),
    Renamed(Player),
    /// The room, and the name if one was typed for a friend.
    Seated(Box<Room>, Option<String>),
    Searching {
        rules: Rules,
        rated: bool,
        search: Watch<FindMatchResponse>,
    },
    /// Someone else took the seat first.
    SeatTaken(Box<Room>),
    Leaderboard(GetLeaderboardResponse),
    Invite(Box<GetInviteResponse>),
    OnOtherServer(Box<Session>, Box<Reply>),
    Changed(Box<Room>),
    /// A hint, with the version of the room that it is for.
    Hint(i64, AnalyzeResponse),
    Review(Box<Game>, Vec<MoveReview>),
}

impl Call {
    pub(crate) async fn send(self, session: Session) -> Result<Reply, Error> {
        let (client, rules) = (&session.client, Some(session.rules));
        let untimed = Some(session.rules.with_clock(None));
        Ok(match self {
            Self::ListOpponents => Reply::Opponents(client.opponents().await?),
            Self::Rename(name) if name.is_empty() => Reply::Renamed(client.clear_name().await?),
            Self::Rename(name) => Reply::Renamed(client.rename(&name).await?),
            Self::PlayComputer { opponent_id } => {
                let room = client.start_computer_game(&opponent_id, SeatChoice::default(), untimed);
                Reply::Seated(room.await?.into(), None)
            }
            Self::PlayShared { x, o } => {
                let room = client.start_shared_game(x.choice(), o.choice(), untimed).await?;
                Reply::Seated(room.into(), None)
            }
            Self::Invite(input) => {
                let (InviteChoice { wins, is_private }, options) =
                    (session.invite, InviteOptions::default());
                let options =
                    if wins > 0 { options.series(Series::first_to(wins)) } else { options };
                let options = if is_private { options.private() } else { options };
                let room = client.create_invite_with(input.choice(), rules, options).await?;
                Reply::Seated(room.into(), Some(input.name))
            }
            Self::Join { room_id, input } => join(&room_id, input, client).await?,
            Self::Search { input, options: SearchOptions { rated, clock } } => {
                // The starter is fixed, since strangers would seldom meet if it had to match too.
                let rules = session.rules.with_starter(Starter::Alternate).with_clock(clock);
                let search = client.find_match(input.choice(), Some(rules), rated);
                Reply::Searching { rules, rated, search }
            }
            Self::Leaderboard { page_token } => {
                Reply::Leaderboard(client.leaderboard(rules, &page_token).await?)
            }
            Self::OpenLink(text) => open(text.parse()?, session).await?,
            Self::InRoom(room, command) => command.send(&room, client).await?,
        })
    }
}

impl Command {
    async fn send(self, room: &Room, client: &Client) -> Result<Reply, Error> {
        Ok(Reply::Changed(Box::new(match self {
            Self::Move(played) => client.play(room, played).await?,
            Self::Resign => client.resign(room).await?,
            Self::ResignSeries => client.resign_series(room).await?,
            Self::Claim => client.claim_win(room).await?,
            Self::OfferDraw => client.offer_draw(room).await?,
            Self::DeclineDraw => client.decline_draw(room).await?,
            Self::OfferRematch => client.offer_rematch(room).await?,
            Self::DeclineRematch => client.decline_rematch(room).await?,
            Self::WithdrawRematch => client.withdraw_rematch(room).await?,
            Self::Stop => client.close_room(&room.id).await?,
            Self::Hint => {
                let position = room.position().unwrap_or_default();
                return Ok(Reply::Hint(room.version, client.analyze(position).await?));
            }
            Self::Review(number) => {
                let mut games = client.games(&room.id).await?.into_iter();
                let game = games.find(|game| game.number == number).unwrap_or_default();
                let remarks = client.review(room.rules, &game).await?;
                return Ok(Reply::Review(game.into(), remarks));
            }
        })))
    }
}

async fn join(room_id: &str, input: SeatInput, client: &Client) -> Result<Reply, Error> {
    match client.accept_invite(room_id, input.choice()).await {
        Err(error) if error.reason() == Some(ErrorReason::RoomFull) => {
            Ok(Reply::SeatTaken(client.room(room_id).await?.room.unwrap_or_default().into()))
        }
        room => Ok(Reply::Seated(room?.into(), Some(input.name))),
    }
}

async fn open(link: RoomLink, session: Session) -> Result<Reply, Error> {
    match link.server.filter(|server| *server != session.client.address()) {
        None => look_up(&link.room_id, &session).await,
        Some(server) => {
            let session = Session::open(connect(&server).await?, session.profile).await?;
            let reply = look_up(&link.room_id, &session).await?;
            Ok(Reply::OnOtherServer(session.into(), reply.into()))
        }
    }
}

/// Finds out what a room's link is good for: joining, or only entering.
pub(crate) async fn look_up(room_id: &str, session: &Session) -> Result<Reply, Error> {
    Ok(match session.features.invites {
        true => Reply::Invite(session.client.invite(room_id).await?.into()),
        false => {
            Reply::Seated(session.client.room(room_id).await?.room.unwrap_or_default().into(), None)
        }
    })
}

impl SeatInput {
    fn choice(&self) -> SeatChoice {
        let choice = SeatChoice::default().character(&self.character_id);
        if self.name.is_empty() { choice } else { choice.name(&self.name) }
    }
}

/// Polls until the room's rated game has been counted.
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

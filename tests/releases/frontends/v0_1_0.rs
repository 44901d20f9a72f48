//! A frontend as it was written for 0.1.0, with every method of the client crate. It is never edited.

use std::time::Duration;

use noughts_client::{Client, Error, RoomLink, SeatChoice, Update, Watch, v1::*};

pub(crate) async fn run(address: &str) -> Result<(), Error> {
    let visitor = Client::new(address)?.with_patience(Duration::from_secs(20));
    assert_eq!(visitor.address(), address);
    assert!(visitor.server_info().await?.max_board_side >= 19);
    let ana = visitor.with_token(&visitor.create_guest(Some("Ana")).await?.token)?;
    let ben = visitor.with_token(&visitor.create_guest(None).await?.token)?.without_play();
    assert_eq!(ben.rename("Ben").await?.name, "Ben");

    play_a_friend(&ana, &ben).await?;
    play_a_stranger(&ana, &ben).await?;
    play_alone(&ana).await?;

    let code = ana.create_device_code().await?.code;
    assert_eq!(visitor.redeem_device_code(&code).await?.player, ana.me().await?.player);
    assert!(visitor.sign_in("not an id token").await.is_err());
    assert!(matches!(ana.export().await?[0], export_my_data_response::Part::Profile(_)));
    ana.delete_me().await
}

async fn play_a_friend(ana: &Client, ben: &Client) -> Result<(), Error> {
    let seat = SeatChoice::default().name("Host").character(&ana.characters().await?[0].id);
    let clock = Clock::new(Duration::from_secs(600), Duration::from_secs(5));
    let rules = Rules::board(7, 6, 4).with_starter(Starter::Loser).with_clock(Some(clock));
    let link = ana.create_invite(seat, Some(rules)).await?.url;
    let RoomLink { room_id, server: Some(_), .. } = link.parse()? else { panic!("{link}") };
    assert!(ben.invite(&room_id).await?.joinable);
    let room = ben.accept_invite(&link, SeatChoice::default()).await?;
    assert_eq!((room.rules, room.status()), (Some(rules), RoomStatus::Playing));

    assert_eq!(reason(ben.make_move(&room, 0).await), ErrorReason::NotYourTurn);
    assert_eq!(reason(ben.claim_win(&room).await), ErrorReason::ClaimTooEarly);
    let room = ben.decline_draw(&ana.offer_draw(&ana.make_move(&room, 0).await?).await?).await?;
    let room = ana.withdraw_rematch(&ana.offer_rematch(&ben.resign(&room).await?).await?).await?;
    let room = ana.decline_rematch(&ben.offer_rematch(&room).await?).await?;
    assert_eq!(ana.games(&link).await?[0].result.as_ref().unwrap().winner(), Mark::X);

    let events = news(&mut ben.watch_room(&link, Some(room.version - 1))).await?.events;
    assert!(matches!(events[0].kind, Some(room_event::Kind::RematchDeclined(_))));
    assert_eq!(news(&mut ben.watch_inbox()).await?.rooms, ben.rooms(false).await?);
    assert_eq!(ben.room(&link).await?.room, Some(room));
    assert_eq!(ana.close_room(&link).await?.status(), RoomStatus::Closed);
    Ok(())
}

async fn play_a_stranger(ana: &Client, ben: &Client) -> Result<(), Error> {
    let find = async |player: &Client| {
        let mut search = player.find_match(SeatChoice::default(), Some(Rules::CLASSIC), true);
        loop {
            if let Some(find_match_response::Progress::Room(room)) =
                news(&mut search).await?.progress
            {
                return Ok::<_, Error>(room);
            }
        }
    };
    let (room, _) = tokio::try_join!(find(ana), find(ben))?;
    assert_eq!(ana.rating_changes(&room.id).await?, None);
    assert_eq!(ana.leaderboard(None, "").await?.entries, []);
    Ok(())
}

async fn play_alone(ana: &Client) -> Result<(), Error> {
    let [x, o] = [SeatChoice::default(), SeatChoice::default()];
    let mut room =
        ana.start_shared_game(x, o, Some(Rules::three_pieces(Movement::Adjacent))).await?;
    for played in [0, 1, 5, 3, 7, 8].map(Move::place).into_iter().chain([Move::slide(5, 2)]) {
        room = ana.play(&room, played).await?;
    }
    assert!(!ana.analyze(room.position().unwrap()).await?.moves.is_empty());
    assert_eq!(ana.review(room.rules, room.game.as_ref().unwrap()).await?.len(), 7);

    let hard = ana.opponents().await?.into_iter().find(|it| it.difficulty() == Difficulty::Hard);
    let (id, position) = (hard.unwrap().id, Position::new(Rules::CLASSIC, "XX.OO....", Mark::X));
    assert_eq!(ana.choose_move(&id, position, Some(1)).await?, Move::place(2));
    let room = ana.start_computer_game(&id, SeatChoice::default(), None).await?;
    assert_eq!(room.mode(), RoomMode::Computer);
    Ok(())
}

async fn news<T>(watch: &mut Watch<T>) -> Result<T, Error> {
    match watch.next().await? {
        Some(Update::News(news)) => Ok(news),
        Some(Update::Reconnecting(outage)) => Err(outage),
        _ => Err(Error::Invalid("The stream is over.".into())),
    }
}

fn reason(refused: Result<Room, Error>) -> ErrorReason {
    refused.unwrap_err().reason().unwrap()
}

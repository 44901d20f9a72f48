//! A backend and a frontend as they were written for 0.2.0, with every method that it added to the
//! client crate. It is never edited.

use std::time::{Duration, SystemTime};

use noughts_client::{
    Client, Error, InviteOptions, Member, NewMatch, ResultFilter, SeatChoice, Update, v1::*,
};

pub(crate) async fn run(address: &str, api_key: &str) -> Result<(), Error> {
    let visitor = Client::new(address)?;
    let backend = visitor.with_token(api_key)?;
    for (id, name) in [("1", "Ana"), ("2", "Ben"), ("3", "Cy")] {
        assert!(backend.ensure_player(Member::new(id).name(name).name_locked(true)).await?.created);
    }
    let member = |id: &'static str| {
        let backend = backend.clone();
        visitor.with_token_source(move || {
            let backend = backend.clone();
            async move { Ok(backend.issue_token(id, Some(Duration::from_secs(600))).await?.token) }
        })
    };
    let (ana, ben) = (member("ext:1").with_websocket().with_brief(), member("ext:2"));

    play_a_match(&backend, &ana, &ben).await?;
    play_the_new_games(&backend, &ana, &ben).await?;
    moderate(&backend, &visitor).await
}

async fn play_a_match(backend: &Client, ana: &Client, ben: &Client) -> Result<(), Error> {
    let start = SystemTime::now() - Duration::from_secs(60);
    let fixture = NewMatch::between("ext:1", "ext:2")
        .rules(Rules::board(7, 6, 4).with_gravity())
        .series(Series::first_to(2).with_max_games(3))
        .rated()
        .private()
        .spectator("ext:3")
        .turn_limit(Duration::from_secs(3600))
        .metadata("round", "1")
        .request_id("round 1");
    let room = backend.create_match(fixture).await?;
    assert_eq!(room.game.as_ref().unwrap().playable_squares, [35, 36, 37, 38, 39, 40, 41]);
    ana.make_move(&room, 38).await?;
    let room = ben.wait_room(&room.id, room.version).await?.room.unwrap();
    ben.resign_series(&ben.make_move(&room, 31).await?).await?;

    let page = backend.wait_results("").await?;
    let result = &page.results[0];
    assert_eq!((&*result.x_external_id, &*result.metadata["round"]), ("1", "1"));
    assert_eq!(result.series.unwrap().winner(), Mark::X);
    assert_eq!(backend.results(&page.cursor).await?.results, []);
    let filter = ResultFilter::default().player("ext:1").opponent("ext:2").mode(RoomMode::Match);
    let filter = filter.since(start).before(start + Duration::from_secs(3600));
    assert_eq!(backend.player_results(filter, "").await?.results, page.results);
    assert_eq!(ben.stats(ResultFilter::default()).await?.losses, 1);
    Ok(())
}

async fn play_the_new_games(backend: &Client, ana: &Client, ben: &Client) -> Result<(), Error> {
    assert!(ana.variants().await?.iter().any(|it| it.rules.is_some_and(|rules| rules.ultimate)));
    let options = InviteOptions::default().series(Series::first_to(3)).private();
    let invite =
        ben.create_invite_with(SeatChoice::default(), Some(Rules::ULTIMATE), options).await?;
    let room = ana.accept_invite(&invite.url, SeatChoice::default()).await?;
    let room = ben.make_move(&room, 40).await?;
    let position = Position::new(Rules::ULTIMATE, &room.game.as_ref().unwrap().board, Mark::O);
    let advice = ana.analyze(position.with_recent_moves(vec![Move::place(40)])).await?;
    assert!(!advice.moves.is_empty());
    let ruled = backend.end_game(&room.id, 1, Some(Mark::O)).await?;
    assert_eq!(ruled.game.unwrap().result.unwrap().reason(), EndReason::Ruling);
    assert_eq!(backend.force_close_room(&room.id).await?.status(), RoomStatus::Closed);

    let find = async |player: &Client| {
        let rules = Some(Rules::three_pieces(Movement::Vanish));
        let mut search = player.find_match_in("class 4", SeatChoice::default(), rules);
        while let Some(update) = search.next().await? {
            if let Update::News(news) = update
                && let Some(find_match_response::Progress::Room(room)) = news.progress
            {
                return Ok(room);
            }
        }
        Err(Error::Invalid("The search is over.".into()))
    };
    let (room, _) = tokio::try_join!(find(ana), find(ben))?;
    assert_eq!(backend.search_rooms(&room.id, "").await?.rooms.len(), 1);
    assert!(!backend.inspect_room(&room.id).await?.events.is_empty());
    Ok(())
}

async fn moderate(backend: &Client, visitor: &Client) -> Result<(), Error> {
    let id = visitor.create_guest(Some("Rude")).await?.player.unwrap().id;
    assert_eq!(backend.search_players("rud", "").await?.players, [backend.player(&id).await?]);
    assert_eq!(backend.rename_player(&id, "Kind", false).await?.player.unwrap().name, "Kind");
    assert!(backend.suspend_player(&id, None, "A rude name").await?.suspension.is_some());
    assert!(backend.lift_suspension(&id).await?.suspension.is_none());
    backend.revoke_tokens(&id).await?;

    let code = backend.recover_player(&id).await?.code;
    let player = visitor.with_token(&visitor.redeem_device_code(&code).await?.token)?;
    assert_eq!(player.clear_name().await?.name, "");
    let player = visitor.with_token(&player.sign_out_everywhere().await?)?.with_language("es")?;
    assert_eq!(player.me().await?.player.unwrap().id, id);

    assert!(!backend.export_player(&id).await?.is_empty());
    assert_eq!(backend.actions(Some(&id), "").await?.actions.len(), 5);
    backend.delete_player(&id).await
}

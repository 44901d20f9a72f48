//! An operator's own opponents, names and art.

use std::{
    fs,
    future::pending,
    sync::{Arc, Mutex},
};

use http::HeaderMap;
use noughts_base::Shutdown;
use noughts_proto::v1::opponent_service_server::{OpponentService, OpponentServiceServer};
use noughts_service::Handler;
use tokio::net::TcpListener;
use tonic::{Request, Response, Status};

use crate::harness::*;

in_layouts! {
    a_guest_plays_is_told_nothing_of_ours_and_cannot_stop_a_game: one_process;
    names_characters_and_art_can_be_replaced: one_process, four_processes;
}

/// Misbehaves in a new way at each of its first three moves. Then it takes the last free square.
#[derive(Default)]
struct Unreliable {
    asked: Mutex<Vec<(HeaderMap, ChooseMoveRequest)>>,
}

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl OpponentService for Unreliable {
    async fn choose_move(&self, request: Request<ChooseMoveRequest>) -> Reply<ChooseMoveResponse> {
        let (metadata, _, question) = request.into_parts();
        let board = question.position.clone().unwrap().board;
        self.asked.lock().unwrap().push((metadata.into_headers(), question));
        let square = match board.matches('O').count() {
            0 => board.find('X'),
            1 => return Err(Status::internal("oops\n\x1b[2Jforged line")),
            2 => pending().await,
            _ => board.rfind('.'),
        };
        let r#move = Some(Move { square: square.map(|it| it as i32), from_square: None });
        Ok(Response::new(ChooseMoveResponse { r#move }))
    }

    async fn list_opponents(
        &self,
        _: Request<ListOpponentsRequest>,
    ) -> Reply<ListOpponentsResponse> {
        Err(Status::unimplemented(""))
    }

    async fn analyze(&self, _: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        Err(Status::unimplemented(""))
    }

    async fn review_game(&self, _: Request<ReviewGameRequest>) -> Reply<ReviewGameResponse> {
        Err(Status::unimplemented(""))
    }
}

fn with_roster(layout: Layout, files: &[(&str, &[u8])]) -> Suite {
    let suite = Suite::stopped(layout, &["--roster", "gang/roster.toml"]);
    let folder = suite.folder.path().join("gang");
    fs::create_dir(&folder).unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.join(name), content).unwrap());
    suite
}

async fn logged(suite: &Suite, text: &str) {
    let logs = || (0..2).filter_map(|replica| suite.replica("opponent", replica)).map(Process::log);
    eventually(async || logs().any(|log| log.contains(text)).then_some(())).await;
    assert!(logs().all(|log| !log.contains("\x1b[2J") && !log.contains("\nforged")));
}

async fn a_guest_plays_is_told_nothing_of_ours_and_cannot_stop_a_game(layout: Layout) {
    let listener = TcpListener::bind((own_address(), 0)).await.unwrap();
    let url = listener.local_addr().unwrap();
    let (guest, shutdown) = (Arc::new(Unreliable::default()), Shutdown::new());
    let handler = Handler::of(OpponentServiceServer::from_arc(guest.clone()));
    let serving = tokio::spawn(noughts_service::serve(listener, handler, shutdown.clone()));
    let entry =
        format!("[[opponents]]\nid = 'robo'\nname = 'Robo'\ndifficulty = 'hard'\nurl = '{url}'");
    let mut suite = with_roster(layout, &[("roster.toml", entry.as_bytes())]);
    suite.restart();

    let me = suite.guest().await;
    let ids = Vec::from_iter(me.opponents().await.unwrap().into_iter().map(|it| it.id));
    assert_eq!(ids, ["scribble", "nino", "granny-quelonia", "robo"]);
    let rules = Rules { width: 9, height: 9, line_length: 9, ..Rules::default() };
    let room = me.start_computer_game("ROBO", SeatChoice::default(), Some(rules)).await.unwrap();
    let exchange = async || {
        let mut stream = me.stream(&room, None).await.unwrap();
        let before = me.latest(&room).await;
        let square = game(&before).board.find('.').unwrap() as i32;
        let version = me.make_move(&before, square).await.unwrap().version;
        let answered = room_until(&mut stream, |room| room.version > version).await;
        game(&answered).moves.last().unwrap().square()
    };
    for why in [
        "its move was illegal (That square is taken.",
        "the call failed (Internal",
        "it did not answer",
    ] {
        exchange().await;
        logged(&suite, &format!("playing a built-in move for robo, since {why}")).await;
    }
    assert_eq!(exchange().await, 80);

    // A player's own call passes through too, with their token at the gateway.
    let Game { board, turn, .. } = game(&me.latest(&room).await).clone();
    let position = Position { rules: Some(rules), board, turn, recent_moves: vec![] };
    assert_eq!(me.choose_move("robo", position, Some(7)).await.unwrap().square, Some(79));
    for (headers, question) in guest.asked.lock().unwrap().iter() {
        let harmless = ["content-type", "te", "user-agent", "grpc-timeout"];
        assert!(headers.keys().all(|name| harmless.contains(&name.as_str())), "{headers:?}");
        assert_eq!(question.opponent_id, "robo");
    }

    shutdown.cancel();
    serving.await.unwrap();
    exchange().await;
    logged(&suite, "since the call failed (Unavailable").await;

    suite.flags.clear();
    suite.restart();
    refused(
        me.start_computer_game("robo", SeatChoice::default(), None).await,
        ErrorReason::OpponentNotFound,
    );
    eventually(async || me.stream(&room, None).await.ok()).await;
    exchange().await;
    logged(&suite, "\"robo\" is no longer in the roster").await;
}

async fn names_characters_and_art_can_be_replaced(layout: Layout) {
    const FOX: &str = "<svg xmlns='http://www.w3.org/2000/svg'><title>fox</title></svg>";
    let roster = "\u{feff}characters = [\r\n{ id = 'pip', hidden = true },\r\n{ id = 'marlow', name = 'Füchsin', image = 'fox.svg' },\r\n{ id = 'ada', name = '<Ada>' }]\r\n\
        [[opponents]]\r\nid = 'nino'\r\nname = 'Robo'\r\nimage = 'robo.png'";
    let files =
        [("roster.toml", roster.as_bytes()), ("fox.svg", FOX.as_bytes()), ("robo.png", b"\x89PNG")];
    let mut suite = with_roster(layout, &files);
    suite.restart();

    let me = suite.guest().await;
    let (characters, opponents) = (me.characters().await.unwrap(), me.opponents().await.unwrap());
    assert_eq!(
        (characters.len(), &*characters[0].name, &*characters[7].name),
        (8, "Füchsin", "<Ada>")
    );
    let room = me.start_computer_game("medium", SeatChoice::default(), None).await.unwrap();
    assert_eq!([room.x, room.o].map(|seat| seat.unwrap().name), ["Füchsin", "Robo"]);

    let fox = http_get(&characters[0].image_url);
    assert!(
        fox.ends_with(FOX) && fox.contains("image/svg+xml") && fox.contains("; sandbox"),
        "{fox}"
    );
    assert!(http_get(&characters[7].image_url).contains(">&lt;</text>"));
    assert!(http_get(&opponents[1].image_url).contains("data:image/png;base64,iVBORw=="));
    assert!(http_get(&opponents[0].image_url).starts_with("HTTP/1.1 200"));
}

#[test]
fn a_mistake_in_the_roster_is_one_line() {
    for (roster, expected) in [
        ("[[opponents]]\nid = 'nino'\nnmae = 'x'", "roster.toml, line 3: unknown field `nmae`"),
        ("[opponents]\nid = 'nino'", "under its own [[opponents]]"),
        ("[[opponents]]\nid = 'nino'\ndifficulty = 'tough'", "expected one of"),
        (
            "[[characters]]\nid = 'pip'\nimage = 'gone.png'",
            "character \"pip\": cannot read gang/gone.png",
        ),
    ] {
        let mut suite = with_roster(Layout::OneProcess, &[("roster.toml", roster.as_bytes())]);
        let said = complaint(&mut suite.command("gateway", 0));
        assert!(said.contains(expected), "{said}");
    }
}

//! Several replicas of each service: they agree, fail over, and follow each other's writes.

use std::{
    cell::Cell,
    time::{Duration, SystemTime},
};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use rustix::process::Signal;
use tokio::{sync::mpsc, time::sleep};

use crate::harness::*;

in_layouts! {
    a_quiet_stream_never_looks_healthy_while_stale_after_a_restart_of_rooms: one_process, four_processes, replicas;
    of_200_watchers_through_two_gateways_never_more_than_50_are_in: replicas;
    a_move_that_races_the_idle_close_on_another_replica_is_all_or_nothing: replicas;
    without_nats_streams_still_follow_the_other_replica: replicas;
    nats_carries_each_move_to_the_other_replica_also_after_an_outage: replicas;
    calls_and_streams_leave_a_frozen_replica_and_return_to_it: replicas;
    a_rolling_restart_of_every_process_costs_no_move_and_shows_no_error: replicas;
    one_name_can_stand_for_replicas_that_come_and_go: replicas;
    an_address_that_has_passed_to_another_service_is_not_used: replicas;
}

async fn a_quiet_stream_never_looks_healthy_while_stale_after_a_restart_of_rooms(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = suite.table().await;
    let mut stream = table.o.stream(&table.room, None).await.unwrap();
    stream.message().await.unwrap();
    suite.kill("rooms");
    suite.revive("rooms");
    table.play(&[4]).await;
    loop {
        match stream.message().await {
            Ok(Some(WatchRoomResponse { room: Some(room), .. })) => {
                break assert_eq!(room, table.room);
            }
            Ok(Some(_)) => {}
            ended if layout == Layout::OneProcess => break assert!(ended.is_err()),
            ended => break refused(ended, ErrorReason::ServiceUnavailable),
        }
    }
}

async fn of_200_watchers_through_two_gateways_never_more_than_50_are_in(layout: Layout) {
    let suite = Suite::start(layout);
    let Table { x, o, room } = suite.table().await;
    let (inside, turned_away) = (Cell::new(0), Cell::new(0));
    let come_and_go = async |seed| {
        let (visitor, mut rng) = (suite.visitor(), StdRng::seed_from_u64(seed));
        for visit in 0.. {
            if visit >= 2 && turned_away.get() >= 50 {
                break;
            }
            sleep(Duration::from_millis(rng.random_range(0..1000))).await;
            match visitor.stream(&room, None).await {
                Ok(mut stream) => {
                    inside.set(inside.get() + 1);
                    assert!(inside.get() <= 50);
                    assert!(until(&mut stream, |_| true).await.presence.unwrap().spectators <= 50);
                    sleep(Duration::from_millis(rng.random_range(0..1500))).await;
                    inside.set(inside.get() - 1);
                }
                full => {
                    refused(full, ErrorReason::TooManySpectators);
                    turned_away.set(turned_away.get() + 1);
                    let player = if rng.random() { &x } else { &o };
                    player.stream(&room, None).await.unwrap();
                }
            }
        }
    };
    join_all((0..200).map(come_and_go)).await;

    let mut stream = x.stream(&room, None).await.unwrap();
    until(&mut stream, |news| news.presence.is_some_and(|it| it.spectators == 0)).await;
    let answers = join_all((0..51).map(async |_| suite.visitor().stream(&room, None).await)).await;
    assert_eq!(answers.iter().filter(|answer| answer.is_ok()).count(), 50);
}

async fn a_move_that_races_the_idle_close_on_another_replica_is_all_or_nothing(layout: Layout) {
    let mut suite = Suite::with_flags(layout, &["--close-after", "3s"]);
    suite.make_gateways_disagree(true);
    let mover = suite.guest().await;
    let reader = mover.at(&suite.url_of_replica("gateway", 1));
    let race = async |lead: Duration| {
        let seat = SeatChoice::default;
        let room = mover.start_shared_game(seat(), seat(), None).await.unwrap();
        let expiry = SystemTime::try_from(room.expire_time.unwrap()).unwrap();
        let until =
            |time: SystemTime| sleep(time.duration_since(SystemTime::now()).unwrap_or_default());
        // A read closes a room that is overdue, as each replica's own timer does.
        let (moved, _) = tokio::join!(
            async {
                until(expiry - lead).await;
                mover.make_move(&room, 4).await
            },
            async {
                until(expiry).await;
                reader.latest(&room).await
            },
        );
        let (messages, _) = drain(&mut reader.stream(&room, Some(0)).await.unwrap()).await;
        let closed = messages.into_iter().filter_map(|news| news.room).next_back().unwrap();
        let is_in_time = moved.is_ok();
        let last_open =
            moved.inspect_err(|error| assert_eq!(error.reason(), Some(ErrorReason::RoomClosed)));
        let last_open = last_open.unwrap_or(room);
        assert_eq!(game(&closed).moves, game(&last_open).moves);
        assert_eq!(
            (closed.version, closed.close_time),
            (last_open.version + 2, last_open.expire_time)
        );
        is_in_time
    };
    let leads = (0..60).map(Duration::from_millis).chain([Duration::from_secs(3)]);
    let outcomes = join_all(leads.map(race)).await;
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

async fn without_nats_streams_still_follow_the_other_replica(layout: Layout) {
    let mut suite = Suite::stopped(layout, &[]);
    suite.nats = None;
    suite.restart();
    suite.make_gateways_disagree(true);
    let mut table = suite.table().await;
    let o_elsewhere = table.o.at(&table.x.address());
    let mut stream = table.o.stream(&table.room, None).await.unwrap();
    let mut inbox = table.o.inbox_stream().await;
    let mut inbox_shows =
        async |room: &Room| until(&mut inbox, |news| news.rooms.contains(room)).await;

    table.play(&[4]).await;
    assert_eq!(room_until(&mut stream, |room| room.version > 3).await, table.room);
    inbox_shows(&table.room).await;
    let new = o_elsewhere.host().await;
    inbox_shows(&new).await;
    inbox_shows(&o_elsewhere.close_room(&new.id).await.unwrap()).await;

    // Each replica's cache is out of date at each of its turns.
    table.play(&[0, 1, 2, 7]).await;
    assert_eq!(ending(&table.room), (Mark::X, EndReason::Line));
}

async fn nats_carries_each_move_to_the_other_replica_also_after_an_outage(layout: Layout) {
    let mut suite = Suite::start(layout);
    suite.make_gateways_disagree(true);
    suite.nats.as_mut().unwrap().kill();
    suite.process("rooms").logs("NATS is unavailable").await;
    suite.nats.as_mut().unwrap().revive();

    let mut table = suite.table().await;
    let (mut stream, mut inbox) =
        (table.x.stream(&table.room, None).await.unwrap(), table.o.inbox_stream().await);
    // Left to the comparison, a second or more each, these would be taken for a hang.
    for _ in 0..16 {
        for square in CATS_GAME {
            table.play(&[square]).await;
            room_until(&mut stream, |room| *room == table.room).await;
            until(&mut inbox, |news| news.rooms.contains(&table.room)).await;
        }
        table.rematch().await;
    }
}

async fn calls_and_streams_leave_a_frozen_replica_and_return_to_it(layout: Layout) {
    let suite = Suite::start(layout);
    // Enough that some are each replica's.
    let mut tables = join_all((0..16).map(|_| suite.table())).await;
    suite.process("rooms").signal(Signal::STOP);
    let watches = join_all(tables.iter_mut().map(async |table| {
        let mut watch = table.o.watch_room(&table.room.id, None);
        table.play(&[4]).await;
        while next_news(&mut watch).await.room.as_ref() != Some(&table.room) {}
        watch
    }))
    .await;

    suite.process("rooms").signal(Signal::CONT);
    for replica in 0..2 {
        let gateway = suite.replica("gateway", replica).unwrap();
        let is_up =
            format!("rooms at {} is up", suite.url_of("rooms").trim_start_matches("http://"));
        eventually(async || (gateway.log().matches(&is_up).count() >= 2).then_some(())).await;
    }
    // O sees X only if its stream has moved to the replica that X's new one goes to.
    join_all(tables.iter().zip(watches).map(async |(table, mut watch)| {
        let _stream = table.x.stream(&table.room, None).await.unwrap();
        while !next_news(&mut watch).await.presence.is_some_and(|it| it.x_online) {}
    }))
    .await;
}

async fn a_rolling_restart_of_every_process_costs_no_move_and_shows_no_error(layout: Layout) {
    let mut suite = Suite::start(layout);
    let players = join_all((0..4).map(|_| suite.guest())).await;
    let (games, is_done) = (Cell::new(0), Cell::new(false));
    let play = async |me: &Caller| {
        let mut ids = Vec::new();
        while !is_done.get() {
            let room = me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
            let (mut watch, mut seen, mut sent) = (me.watch_room(&room.id, Some(0)), Vec::new(), 0);
            let over = loop {
                let news = next_news(&mut watch).await;
                seen.extend(versions(&news.events));
                match news.room {
                    Some(room) if room.status() == RoomStatus::GameOver => break room,
                    Some(room)
                        if game(&room).turn() == Mark::X && game(&room).moves.len() == 2 * sent =>
                    {
                        me.make_move(&room, game(&room).board.find('.').unwrap() as i32)
                            .await
                            .unwrap();
                        sent += 1;
                    }
                    _ => {}
                }
            };
            assert_eq!(
                (seen, sent),
                (Vec::from_iter(1..=over.version), game(&over).moves.len().div_ceil(2))
            );
            ids.insert(0, me.close_room(&room.id).await.unwrap().id);
            games.set(games.get() + 1);
        }
        assert_eq!(
            Vec::from_iter(me.rooms(true).await.unwrap().into_iter().map(|room| room.id)),
            ids
        );
    };
    let restart = async {
        for (service, replica) in
            suite.services().into_iter().flat_map(|service| [(service, 0), (service, 1)])
        {
            assert!(suite.take(service, replica).unwrap().terminate().await.success());
            let before = games.get();
            eventually(async || (games.get() >= before + 4).then_some(())).await;
            suite.revive(service);
        }
        is_done.set(true);
    };
    tokio::join!(restart, join_all(players.iter().map(play)));
}

async fn one_name_can_stand_for_replicas_that_come_and_go(layout: Layout) {
    let mut suite = Suite::stopped(layout, &[]);
    let url = suite.url_of("rooms").replace(&suite.addresses[0].to_string(), "rooms.test");
    let mut hosts = Hosts::in_folder(suite.folder.path());
    let [first, second] = suite.addresses.map(|address| ("rooms.test", address));
    hosts.set([first]);
    suite.flags.push(format!("--rooms={url}"));
    suite.variables.extend(hosts.variables());
    suite.restart();
    let mut table = suite.table().await;

    let port = url.rsplit(':').next().unwrap();
    let log_line = |(_, address), what| format!("rooms at {address}:{port} is {what}");
    hosts.set([first, second]);
    suite.process("gateway").logs(&log_line(second, "up")).await;
    table.play(&[0, 3]).await;
    hosts.set([second]);
    suite.process("gateway").logs(&log_line(first, "no longer listed")).await;
    drop(suite.take("rooms", 0));
    table.play(&[1, 4, 2]).await;
    assert_eq!(ending(&table.room), (Mark::X, EndReason::Line));
}

async fn an_address_that_has_passed_to_another_service_is_not_used(layout: Layout) {
    let mut suite = Suite::stopped(layout, &[]);
    let urls = ["rooms", "opponent", "matchmaking"].map(|service| suite.url_of(service));
    suite.flags.push(format!("--rooms={}", urls.join(",")));
    suite.restart();
    suite.process("gateway").logs("something else answers there").await;
    for _ in 0..8 {
        let table = suite.table().await;
        let mut stream = table.x.stream(&table.room, None).await.unwrap();
        assert_eq!(room_until(&mut stream, |_| true).await, table.room);
    }
}

#[tokio::test]
async fn a_deadline_travels_through_the_gateway_and_matchmaking_to_rooms() {
    let mut suite = Suite::stopped(Layout::FourProcesses, &[]);
    ["matchmaking", "gateway"].into_iter().for_each(|service| suite.revive(service));
    let (asked, mut timeouts) = mpsc::unbounded_channel();
    let rooms = noughts_service::handler(move |request| {
        if request.uri().path().ends_with("/GetRoom") {
            asked.send(request.headers()["grpc-timeout"].clone()).unwrap();
        }
        async { Err(tonic::Status::aborted("This stand-in only listens.")) }
    });
    let address = suite.url_of("rooms").replace("http://", "");
    let listener = tokio::net::TcpListener::bind(address).await.unwrap();
    tokio::spawn(noughts_service::serve(listener, rooms, noughts_base::Shutdown::new()));

    let mut request = tonic::Request::new(GetInviteRequest::default());
    request.set_timeout(Duration::from_secs(500));
    in_time(suite.visitor().raw_matchmaking().get_invite(request)).await.unwrap_err();
    let timeout = timeouts.try_recv().unwrap();
    let millis: u32 = timeout.to_str().unwrap().strip_suffix('m').unwrap().parse().unwrap();
    // Each hop rounds up.
    assert!((380_000..=500_002).contains(&millis), "{millis}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_call_that_a_proxy_has_passed_on_before_it_answers_504_is_not_sent_again() {
    let mut suite = Suite::stopped(Layout::FourProcesses, &[]);
    let rooms =
        tonic::transport::Endpoint::from_shared(suite.url_of("rooms")).unwrap().connect_lazy();
    let (passed_on, calls) = mpsc::unbounded_channel();
    let proxy = noughts_service::handler(move |request| {
        let (rooms, passed_on) = (rooms.clone(), passed_on.clone());
        async move {
            let is_a_write = request.uri().path().ends_with("/CreateRoom");
            let answer = tower::ServiceExt::oneshot(rooms, request).await;
            let mut response = answer.map_err(|_| tonic::Status::unavailable(""))?;
            if is_a_write {
                passed_on.send(()).unwrap();
                *response.status_mut() = http::StatusCode::GATEWAY_TIMEOUT;
            }
            Ok(response)
        }
    });
    let mut urls = Vec::new();
    for _ in 0..2 {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        urls.push(format!("http://{}", listener.local_addr().unwrap()));
        tokio::spawn(noughts_service::serve(
            listener,
            proxy.clone(),
            noughts_base::Shutdown::new(),
        ));
    }
    suite.flags.push(format!("--rooms={}", urls.join(",")));
    suite.restart();

    let me = suite.guest().await;
    let invite = me.raw_matchmaking().create_invite(CreateInviteRequest::default()).await;
    refused(invite, ErrorReason::ServiceUnavailable);
    assert_eq!((calls.len(), me.rooms(true).await.unwrap().len()), (1, 1));
}

//! `noughts play`, by its keys and its screen.

use std::{process::Command, time::Duration};

use rustix::process::Signal;

use crate::harness::*;

in_layouts! {
    against_the_computer_with_play_again_and_stop: one_process;
    two_on_one_keyboard_in_a_small_window: one_process;
    friends_and_a_spectator_by_link_with_a_claim_and_a_rematch: one_process;
}

const HOME: &str = "Play the computer";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const DOWN: &str = "\x1b[B";
const UP: &str = "\x1b[A";

/// Makes an invite as Ana the fox, and gives its link.
async fn invite(host: &mut Terminal) -> String {
    host.at(HOME, &format!("3Ana\r{RIGHT}\r")).await;
    let screen = host.shows("cancel the invite").await;
    screen.split_whitespace().find(|word| word.contains("/r/")).unwrap().into()
}

async fn against_the_computer_with_play_again_and_stop(layout: Layout) {
    let suite = Suite::start(layout);
    let mut me = Terminal::open(&suite, &["--url", &suite.url()]);
    me.at(HOME, "\r").await;
    me.at("Granny Quelonia (hard)", "3").await;
    // Her replies are forced: the center, a block, and the win that is left open.
    me.at("Your turn.", "1").await;
    me.at("│ O │", "5").await;
    me.at("That square is taken.", "2").await;
    eventually(async || (me.shows("Your turn.").await.matches("│ O │").count() == 2).then_some(()))
        .await;
    me.at("Your turn.", "9").await;
    me.shows("Granny Quelonia wins!").await;
    let control_s = '\x13';
    me.at("PLAY AGAIN", &format!("{control_s}p")).await;
    me.at("Your turn.", "r").await;
    me.at("Resign this game? (y/n)", "n").await;
    me.at("Your turn.", "ry").await;
    me.at("Granny Quelonia won 2 in a row.", "s").await;
    me.at("Final tally: Wins 0 · Cat's games 0 · Losses 2", "qq").await;
    me.exits_well().await;
}

async fn two_on_one_keyboard_in_a_small_window(layout: Layout) {
    let suite = Suite::start(layout);
    let mut us = Terminal::of_size(12, 44, &suite, &["--url", &suite.url()]);
    us.at(HOME, "2李雷\r\r\r\r").await;
    us.at("李雷's turn.", &format!("\r{UP}\r{RIGHT}\r47")).await;
    assert!(us.shows("PLAY AGAIN").await.contains("   │ O │ X"));
    us.at("李雷 wins!", "p123546879").await;
    us.at("Cat's game!", "s").await;
    us.shows("Cat's game! This room is closed.").await;
}

async fn friends_and_a_spectator_by_link_with_a_claim_and_a_rematch(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    let link = invite(&mut ana).await;
    let mut bo = Terminal::open(&suite, &[&link, "--profile", "bo"]);
    bo.at("Ana invites you to play", "\rBo\r\r").await;
    bo.shows("Ana as Marlow (here)").await;
    let mut spectator = Terminal::open(&suite, &["--url", &suite.url(), "--profile", "spectator"]);
    spectator
        .at(
            HOME,
            &format!("4\x1b[200~noughts play {}/?from=chat\n\x1b[201~\r", link.to_lowercase()),
        )
        .await;
    spectator.shows("You are watching.").await;

    ana.at("1 watching.", "5").await;
    ana.shows("You can claim the win if Bo has not moved in ").await;
    suite.kill_all();
    ana.shows("Reconnecting…").await;
    suite.skip(Duration::from_hours(49));
    suite.restart();
    bo.shows("Your time is up").await;
    ana.at("c claim the win", "c").await;
    spectator.shows("Bo did not move in time. Ana wins!").await;

    bo.at("PLAY AGAIN", "p").await;
    ana.at("Bo wants a rematch.", "n").await;
    bo.at("Ana said no to a rematch.", "p").await;
    bo.at("withdraw the offer", "w").await;
    bo.at("PLAY AGAIN", "p").await;
    bo.shows("withdraw the offer").await;
    ana.at("PLAY AGAIN", "p").await;
    bo.shows("Your turn.").await;
    ana.at("Bo's turn.", "sy").await;
    bo.shows("The last game was not finished. Ana closed the room.").await;
    spectator.shows("Final tally: Ana 1 · Cat's games 0 · Bo 0").await;
}

#[tokio::test]
async fn a_hint_is_offered_against_the_computer_and_a_review_after_the_game() {
    let suite = Suite::start(Layout::OneProcess);
    let mut me = Terminal::open(&suite, &["--url", &suite.url()]);
    me.at(HOME, "\r").await;
    me.at("Granny Quelonia (hard)", "3").await;
    me.at("Your turn.", "1").await;
    me.at("│ O │", "2").await;
    eventually(async || (me.shows("? hint").await.matches("│ O │").count() == 2).then_some(()))
        .await;
    me.at("Your turn.", "?").await;
    let screen = me.shows("Play the bottom left corner. That blocks O").await;
    assert!(screen.contains("    *    │    8"), "{screen}");
    me.at("Your turn.", "9").await;

    me.at("v review", "v").await;
    me.at("The coach found 1 mistake.", "m").await;
    let screen = me.shows("Now O can make three in a row, at the bottom left corner.").await;
    assert!(screen.contains("Move 5 of 6") && screen.contains("    *    │"), "{screen}");
    me.at("next mistake", RIGHT).await;
    me.at("O makes three in a row and wins.", "qp").await;
    me.at("Your turn.", "ryv").await;
    me.at("Review of game 2", "g").await;
    me.shows("Move 5 of 6").await;
}

#[tokio::test]
async fn three_pieces_are_picked_up_and_moved_and_friends_get_no_hint() {
    let suite = Suite::start(Layout::OneProcess);
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    ana.at(HOME, &format!("g{LEFT}{UP}{UP}{UP}{UP}{RIGHT}\r")).await;
    let chosen = "Line up three pieces, which then move one step. The loser goes first.";
    ana.shows("New games: Line up three pieces, which then move one step.").await;
    let link = invite(&mut ana).await;
    let mut bo = Terminal::open(&suite, &[&link, "--profile", "bo"]);
    bo.at(chosen, "\rBo\r\r").await;
    for (x, o) in [("1", "2"), ("3", "4"), ("8", "9")] {
        ana.at("Your turn.", x).await;
        ana.shows("Bo's turn.").await;
        bo.at("Your turn.", o).await;
    }
    assert!(!ana.shows("Choose a piece to move.").await.contains("hint"));
    ana.at("Your turn.", "?86").await;
    ana.at("A piece moves one step, along a line.", "3").await;
    ana.at("[   X   ]", "6").await;
    bo.shows("Choose a piece to move.").await;
    let room = suite.visitor().room(&link).await.unwrap().room.unwrap();
    assert_eq!(game(&room).board, "XO.O.X.XO");
}

#[tokio::test]
async fn marks_fall_the_open_small_board_shows_and_so_does_the_mark_that_goes_next() {
    let suite = Suite::start(Layout::OneProcess);
    for (steps, keys, expected) in [
        (3, &["4", "4", "5", "5"][..], " 5  ·  ·  ·  O  O< ·  ·"),
        (4, &["\r", &format!("{LEFT}\r")], " 1  •  •  • │ ·  ·  · │"),
        (5, &["1", "4", "2", "5", "9", "7"], "Your mark in brackets goes next."),
    ] {
        let profile = steps.to_string();
        let mut ana = Terminal::open(&suite, &["--url", &suite.url(), "--profile", &profile]);
        ana.at(HOME, &format!("g{}\r", RIGHT.repeat(steps))).await;
        let link = invite(&mut ana).await;
        let mut bo = Terminal::open(&suite, &[&link, "--profile", &format!("bo{steps}")]);
        bo.at("Ana", "\rBo\r\r").await;
        for pair in keys.chunks(2) {
            ana.at("Your turn.", pair[0]).await;
            ana.shows("Bo's turn.").await;
            bo.at("Your turn.", pair[1]).await;
            bo.shows("Ana's turn.").await;
        }
        ana.shows(expected).await;
    }
}

#[tokio::test]
async fn strangers_meet_play_on_the_clock_and_see_their_ratings() {
    let suite = Suite::with_flags(Layout::OneProcess, &["--public-names=typed"]);
    let [mut ana, mut bo] =
        ["ana", "bo"].map(|it| Terminal::open(&suite, &["--url", &suite.url(), "--profile", it]));
    ana.at(HOME, "nAna\r").await;
    ana.at("Ana at http", "51\r\r").await;
    ana.at("Rated. Classic tic-tac-toe. 10m each, plus 5s a move.", "c").await;
    ana.at("Choose an opponent", "1").await;
    ana.at("Your turn.", "q51\r\r").await;
    ana.shows("Searching for ").await;
    bo.at(HOME, "51Bo\r\r").await;
    ana.at("or the game is called off.", "5").await;
    bo.at("Your turn.", "1").await;
    let counts_down = async || (!bo.shows("O  10:05  Bo").await.contains("X  10:05")).then_some(());
    eventually(counts_down).await;
    bo.at("Ana's turn.", "dy").await;
    ana.at("Bo offered a draw.", "n").await;
    bo.at("Ana said no to a draw.", "ry").await;
    ana.at("Your rating is now 1742? (+242), and provisional.", "p").await;
    bo.at("Ana wants a rematch.", "p").await;
    ana.at("Bo's turn.", "dy").await;
    bo.at("d agree to a draw", "dy").await;
    bo.at("A draw was agreed.", "q53").await;
    bo.shows("-  1742?       1  Ana").await;
    bo.shows("-  1258?       1  A guest (you)").await;
}

#[tokio::test]
async fn it_tells_of_a_call_off_an_outage_and_a_leaver_and_leads_back_to_a_running_clock() {
    let mut suite = Suite::stopped(Layout::OneProcess, &[]);
    suite.has_outages = true;
    suite.fake_the_clock();
    suite.restart();
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    let wish = FindMatchRequest { rules: timed(600.0, 5.0), rated: true, ..Default::default() };
    let meet = async |ana: &mut Terminal| {
        let stranger = suite.guest().await;
        let mut search = stranger.search(wish.clone()).await;
        ana.at(HOME, "51\r").await;
        let room = room_found(&mut search).await;
        let stream = stranger.stream(&room, None).await.unwrap();
        (stranger.make_move(&room, 4).await.unwrap(), stranger, stream)
    };
    meet(&mut ana).await;
    ana.at("Your turn.", "sy").await;
    ana.at("This game is not rated, because it ended before both had moved.", "q").await;

    let (room, _, stream) = meet(&mut ana).await;
    ana.at("Your turn.", "1q").await;
    ana.shows("with 10:05 on your clock.").await;
    in_time(presence(&mut suite.visitor().stream(&room, None).await.unwrap(), 1, true, true)).await;
    ana.at(HOME, "51").await;
    ana.shows("This game is still going on.").await;
    drop(stream);
    ana.shows("has left. You can claim the win if they are not back in ").await;
    suite.skip(Duration::from_secs(7200));
    ana.shows("The server was away for a bit, so 2h 0m was given back.").await;

    // With outages off, the next skip is time that passes.
    suite.has_outages = false;
    suite.restart();
    let visitor = suite.visitor();
    presence(&mut visitor.stream(&room, None).await.unwrap(), 1, false, true).await;
    suite.skip(Duration::from_secs(70));
    let _wakes_the_streams = visitor.stream(&room, None).await.unwrap();
    ana.at("has left. You can claim the win.", "c").await;
    ana.shows("Your rating is now 1742?").await;
}

#[tokio::test]
async fn a_search_that_is_cancelled_out_of_reach_has_its_match_called_off() {
    let suite = Suite::start(Layout::OneProcess);
    let proxy = Proxy::to(&suite.url());
    let mut ana = Terminal::open(&suite, &["--url", &proxy.url]);
    ana.at(HOME, "55\r").await;
    ana.shows("Searching for ").await;
    proxy.lose_replies();
    let stranger = suite.guest().await;
    let room = room_found(&mut stranger.search(FindMatchRequest::default()).await).await;
    let mut stream = stranger.stream(&room, None).await.unwrap();
    ana.at("Searching for ", "c").await;
    ana.shows(HOME).await;
    proxy.cut();
    let closed = in_time(room_until(&mut stream, |room| room.status() == RoomStatus::Closed)).await;
    let by_ana = RoomClosed { mark: Mark::X.into(), by_operator: false };
    assert_eq!(closed.last_event.unwrap().kind, Some(room_event::Kind::RoomClosed(by_ana)));
}

#[tokio::test]
async fn a_name_typed_for_a_friend_reaches_no_stranger_and_a_deletion_is_told_as_one() {
    let (mut suite, _) = crate::admin::administered(Layout::OneProcess);
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    let link = invite(&mut ana).await;
    assert_eq!(suite.visitor().room(&link).await.unwrap().room.unwrap().x.unwrap().name, "Ana");
    ana.at("cancel the invite", "q55").await;
    let form = ana.shows("Strangers see you as ").await;
    assert!(!form.contains("Your name") && !form.contains("Ana"), "{form}");

    let stranger = suite.guest().await;
    let mut search = stranger.search(FindMatchRequest::default()).await;
    ana.at("Your character", "\r").await;
    let seat = room_found(&mut search).await.o.unwrap();
    assert!(form.contains(&format!("Strangers see you as {}.", seat.name)), "{form}");
    crate::admin::admin_json(&mut suite, &["delete-player", &stranger.id]);
    ana.shows("You win! Whoever runs this server deleted a player").await;
}

#[tokio::test]
async fn no_token_is_dropped_however_many_servers_have_had_the_port() {
    let mut suite = Suite::stopped(Layout::OneProcess, &[]);
    for (visit, folder) in (0..10).chain([0]).enumerate() {
        suite.flags = vec![format!("--data-dir=data-{folder}")];
        suite.restart();
        let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
        if visit == 0 {
            ana.at(HOME, "nAna\r").await;
        }
        ana.shows(if folder == 0 { "Ana at http" } else { "you are a new one" }).await;
    }
}

#[tokio::test]
async fn a_signal_or_a_closed_window_ends_it_in_order() {
    let suite = Suite::start(Layout::OneProcess);
    for signal in [Signal::TERM, Signal::HUP] {
        let me = Terminal::open(&suite, &["--url", &suite.url()]);
        me.shows(HOME).await;
        me.signal(signal);
        me.exits_well().await;
    }
    let ending = Terminal::open_and_close_the_window(&suite, HOME).await;
    assert!(ending.signal().is_none() && ending.exit_code() <= 1, "{ending}");
}

#[tokio::test]
async fn a_proxy_that_speaks_only_http_1_is_named() {
    let suite = Suite::start(Layout::OneProcess);
    let (folder, address) = (suite.folder.path(), format!("{}:18080", own_address()));
    let config = format!(
        "defaults\n mode http\n timeout client 9s\n timeout server 9s\n timeout connect 9s\n\
         listen proxy\n bind {address}\n option disable-h2-upgrade\n server noughts {}\n",
        suite.url().replace("http://", "")
    );
    std::fs::write(folder.join("haproxy.cfg"), config).unwrap();
    let _proxy = Process::spawn(
        Command::new(program("haproxy")).args(["-f", "haproxy.cfg"]).current_dir(folder),
    );
    eventually(async || std::net::TcpStream::connect(&address).ok()).await;
    let said = complaint(noughts(folder).args(["play", "--url", &address]));
    assert!(said.contains("has to pass on HTTP/2"), "{said}");
}

#[tokio::test]
async fn the_largest_board_fits_a_usual_window_and_scrolls_in_a_small_one() {
    let suite = Suite::start(Layout::OneProcess);
    for (rows, columns, shows_all) in [(24, 80, true), (14, 34, false)] {
        let mut us = Terminal::of_size(rows, columns, &suite, &["--url", &suite.url()]);
        let (five_in_a_row, wider) = (RIGHT.repeat(2), RIGHT.repeat(9));
        us.at(HOME, &format!("g{five_in_a_row}{DOWN}{wider}{DOWN}{wider}\r2\r\r\r\r")).await;
        us.at("row 10, column 10.", &format!("{}{wider}5\r", DOWN.repeat(12))).await;
        let screen = us.shows("· · X<").await;
        assert!(screen.contains("row 19, column 19.") && screen.contains("19 · ·"), "{screen}");
        assert_eq!(screen.contains(" 1 · ·"), shows_all, "{screen}");
    }
}

#[tokio::test]
async fn it_remembers_its_player_and_lists_whose_turn_it_is() {
    let mut suite = Suite::start(Layout::OneProcess);
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    let link = invite(&mut ana).await;
    ana.at("Waiting", "\x03").await;
    ana.exits_well().await;
    let bo = suite.guest().await;
    let room = bo.accept_invite(&link, SeatChoice::default().name("Bo")).await.unwrap();

    // A server started on the wrong folder must not cost Ana her player.
    suite.flags = vec!["--data-dir=wrong".into()];
    suite.restart();
    let stranger = Terminal::open(&suite, &["--url", &suite.url()]);
    stranger.shows("you are a new one").await;
    suite.flags.clear();
    suite.restart();
    stranger.shows("Run `noughts play` again").await;

    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    ana.at("Against Bo   Your turn.", "65q").await;
    ana.shows("Against Bo   Bo's turn.").await;
    bo.make_move(&bo.latest(&room).await, 0).await.unwrap();
    ana.shows("Against Bo   Your turn.").await;
}

#[tokio::test]
async fn an_open_game_follows_the_server_back_to_a_restored_backup() {
    let mut suite = Suite::start(Layout::OneProcess);
    let mut ana = Terminal::open(&suite, &["--url", &suite.url()]);
    let link = invite(&mut ana).await;
    suite.guest().await.accept_invite(&link, SeatChoice::default().name("Bo")).await.unwrap();
    ana.shows("Your turn.").await;
    suite.kill_all();
    output_of(Command::new("cp").args(["-a", "noughts-data", "backup"]).current_dir(&suite.folder));
    suite.restart();
    ana.at("Your turn.", "5").await;
    ana.shows("Bo's turn.").await;

    // Gently, since a move whose reply was lost would rightly be sent again.
    suite.stop("gateway").await;
    suite.flags = vec!["--data-dir=backup".into()];
    suite.restart();
    ana.shows("Your turn.").await;
}

#[test]
fn what_stops_it_from_starting_is_one_line() {
    let mut suite = Suite::start(Layout::OneProcess);
    let play = |suite: &Suite, link: &[&str]| {
        complaint(noughts(suite.folder.path()).args(["play", "--url", &suite.url()]).args(link))
    };
    assert!(play(&suite, &[]).contains("needs a terminal"));
    assert!(play(&suite, &["hello"]).contains("not one room's link"));

    suite.kill_all();
    assert!(play(&suite, &[]).contains("Start one with `noughts serve`"));
}

#[tokio::test]
async fn a_member_of_a_closed_site_plays_their_match_and_is_offered_nothing_that_is_off() {
    in_time(async {
        let suite =
            Suite::with_keys(Layout::OneProcess, &["--disable=guests,invites,quick-match,coach"]);
        let terms = |it: NewMatch| {
            it.series(Series::first_to(2)).private().turn_limit(std::time::Duration::from_hours(1))
        };
        let (mut table, url) = (suite.fixture(terms).await, suite.url());
        Terminal::open(&suite, &["--url", &url]).shows("takes no new players").await;
        // The terminal's earlier player is suspended, which must not keep Ana out.
        let earlier = suite.member("Zé").await;
        for player in [&*earlier.id, "ext:Ana"] {
            let link = suite.backend().recover_player(player).await.unwrap().url;
            let home = suite.folder.path();
            output_of(noughts(home).env("HOME", home).args(["device", &link]));
            suite.moderator().suspend_player(&earlier.id, None, "").await.unwrap();
        }

        let mut ana = Terminal::open(&suite, &[&table.room.url]);
        ana.shows("First to 2 wins. Nobody can watch.").await;
        ana.shows("or you lose the match.").await;
        table.play(&FIRST_WINS).await;
        assert!(!ana.shows("The next game starts in").await.contains("review"));
        ana.at("NEXT GAME", "p").await;
        ana.shows("You are ready.").await;
        table.o.offer_rematch(&table.room).await.unwrap();
        ana.at("Ben has", "s").await;
        ana.at("Give up the whole match?", "y").await;
        ana.at("Ben won the match.", "q").await;
        let home = ana.shows("Leaderboard").await;
        assert!(!home.contains("Invite a friend") && !home.contains("stranger"), "{home}");
    })
    .await;
}

#[tokio::test]
async fn an_invite_can_be_first_to_three_and_private() {
    in_time(async {
        let suite = Suite::with_keys(Layout::OneProcess, &[]);
        let mut ada = Terminal::open(&suite, &["--url", &suite.url()]);
        ada.at("Play the computer", "g").await;
        ada.at("Choose the game", "klkll\r").await;
        ada.at("First to 3 wins.", "3\r\r").await;
        ada.shows("Waiting for a friend").await;
        let room = suite.moderator().search_rooms("", "").await.unwrap().rooms.remove(0);
        assert_eq!((room.series.unwrap().wins, room.private), (3, true));
    })
    .await;
}

//! The checker can fail: each kind of fault, planted in a real history, is found under its name.

use std::{sync::Arc, time::Duration};

use super::*;
use crate::faults::{
    absentees,
    history::StrangerHistory,
    players::{Crowd, Pair},
    prompt_players::{PromptPair, QUICK_CLAIM},
    reader::Reader,
    strangers::Stranger,
};

type Plant = fn(&mut RoomHistory);

fn first_move(events: &[RoomEvent]) -> usize {
    events.iter().position(|event| matches!(event.kind, Some(Kind::MoveMade(_)))).unwrap()
}

fn change_move(events: &mut [RoomEvent], later: usize, change: impl FnOnce(&mut MoveMade)) {
    let index = first_move(events) + later;
    let Some(Kind::MoveMade(made)) = &mut events[index].kind else { panic!("it is no move") };
    change(made);
}

fn next_square(made: &mut MoveMade) {
    made.r#move.as_mut().unwrap().square = Some((made.r#move.unwrap().square() + 1) % 9);
}

const PLANTS: [(&str, &str, Plant); 17] = [
    ("a lost move", "exactly once", |room| _ = room.stored.remove(first_move(&room.stored))),
    ("a doubled move", "exactly once", |room| {
        let last =
            room.stored.iter().rposition(|event| matches!(event.kind, Some(Kind::MoveMade(_))));
        let index = first_move(&room.stored);
        let again = room.stored[index].clone();
        room.stored.insert(last.unwrap() + 1, again);
    }),
    ("a changed move", "exactly once", |room| change_move(&mut room.stored, 0, next_square)),
    ("a refused move that landed", "refused or never sent", |room| _ = room.acknowledged.pop()),
    ("a lost tail", "taken back", |room| _ = room.stored.pop()),
    ("a reply from another history", "taken back", |room| {
        let game =
            room.shown.iter_mut().find_map(|it| it.game.as_mut().filter(|it| it.moves.len() > 1));
        game.unwrap().moves.swap(0, 1);
    }),
    ("an event from another history", "taken back", |room| {
        room.watchers.iter_mut().for_each(|events| change_move(events, 0, next_square));
    }),
    ("a gap", "no gap", |room| _ = room.watchers[1].remove(3)),
    ("a repeat", "no gap", |room| {
        let again = room.watchers[1][3].clone();
        room.watchers[1].insert(3, again);
    }),
    ("a swap", "no gap", |room| room.watchers[0].swap(3, 4)),
    ("a stream that went stale", "no gap", |room| room.watchers[1].truncate(4)),
    ("two accounts", "same events", |room| change_move(&mut room.watchers[1], 0, next_square)),
    ("a move out of turn", "legal", |room| {
        change_move(&mut room.stored, 1, |it| it.set_mark(Mark::X))
    }),
    ("a square taken twice", "legal", |room| {
        let taken = room.stored_games[0].moves[0];
        room.stored_games[0].moves[1] = taken;
        change_move(&mut room.stored, 1, |made| made.r#move = Some(taken));
    }),
    ("a wrong result", "legal", |room| {
        room.stored_games[0].result.as_mut().unwrap().set_reason(EndReason::NoShow);
    }),
    ("a wrong refusal", "left unanswered", |room| {
        let before = room.stored.len() - 1;
        room.stored.truncate(before);
        room.watchers.iter_mut().for_each(|events| events.truncate(before));
        room.shown.retain(|shown| shown.version as usize <= before);
    }),
    ("a computer that never replied", "computer owed", |room| {
        room.stored.truncate(first_move(&room.stored) + 1);
        room.stored_games.truncate(1);
        room.stored_games[0].moves.truncate(1);
        room.stored_games[0].result = None;
    }),
];

type MatchPlant = fn(&mut StrangerHistory);

const MATCH_PLANTS: [(&str, &str, MatchPlant); 7] = [
    ("a search with no answer", "was lost", |me| me.found.push(None)),
    ("a room that vanished", "was lost", |me| me.first_games.clear()),
    ("a second room", "paired twice", |me| me.found.clear()),
    ("a game against oneself", "two players", |me| {
        let room = &mut me.first_games[0].0;
        room.o.clone_from(&room.x);
    }),
    ("a result that was lost", "recount", |me| me.entry = None),
    ("a result counted twice", "recount", |me| me.entry.as_mut().unwrap().games += 1),
    ("a wrong rating", "recount", |me| me.entry.as_mut().unwrap().rating += 0.01),
];

#[tokio::test]
async fn each_planted_fault_is_found_under_its_own_name() {
    let hook = Receiver::start().await;
    let [url, secret] = hook.webhook_flags();
    let suite =
        Suite::with_flags(Layout::OneProcess, &[&url, &secret, "--notify-after=0s", KEY_FLAGS[0]]);
    let crowd = Arc::new(Crowd::new([suite.url(), suite.url()]));
    crowd.is_leaving.store(true, std::sync::atomic::Ordering::Relaxed);
    let mut sound = History::default();
    in_time(Pair::play(crowd.clone(), 0, true)).await.read_back(&mut sound).await;
    absentees::read_back(absentees::come_and_go(crowd.clone()).await, &hook, &mut sound).await;
    for stranger in in_time(Stranger::play_as_two(crowd.clone(), 0)).await {
        stranger.read_back(&mut sound).await;
    }
    Reader::follow(crowd, [suite.url(), suite.url()]).await.read_back(&mut sound).await;
    assert_eq!(broken_promises(&sound), []);

    let is_found = |fault: &str, promise: &str, plant: &dyn Fn(&mut History)| {
        let mut history = sound.clone();
        plant(&mut history);
        let broken = broken_promises(&history);
        assert!(broken.iter().any(|(name, _)| name.contains(promise)), "{fault}: {broken:?}");
    };
    for (fault, promise, plant) in PLANTS {
        is_found(fault, promise, &|history| plant(&mut history.rooms[0]));
    }
    for (fault, promise, plant) in MATCH_PLANTS {
        is_found(fault, promise, &|history| plant(&mut history.strangers[0]));
    }
    is_found("a skipped result", WHOLE_FEED, &|history| _ = history.feed.remove(0));
    is_found("a result read twice", WHOLE_FEED, &|history| {
        history.feed.push(history.feed[0].clone())
    });
    is_found("another game's result", WHOLE_FEED, &|history| {
        history.feed[0].game.as_mut().unwrap().moves.reverse()
    });
    is_found("a lost notice", ALL_TOLD, &|history| history.absentees[0].1.clear());
    is_found("a repeat under a new id", ALL_TOLD, &|history| {
        let told = &mut history.absentees[0].1;
        told.push((told[0].0.clone(), "msg_other".into()));
    });
    sound.listed.push("ASECONDROOM".into());
    assert!(matches!(broken_promises(&sound)[..], [(ONE_ROOM_EACH, _)]));
}

/// The same crash, with outages given back and without.
#[tokio::test]
async fn an_unfair_end_is_found_once_outages_are_not_given_back() {
    const HOUR: Duration = Duration::from_hours(1);
    for (is_timed, down_for, ending) in
        [(true, HOUR, "Timeout"), (false, HOUR, "NoShow"), (false, 200 * HOUR, "closed")]
    {
        for has_outages in [true, false] {
            let mut suite = Suite::stopped(Layout::OneProcess, &[QUICK_CLAIM]);
            suite.has_outages = has_outages;
            suite.fake_the_clock();
            suite.restart();
            let pair = PromptPair::sit_down(&[suite.url()], 0, is_timed).await;
            let [x, o] = [0, 1].map(|side| pair.players[side].1.with_patience(HOUR));
            x.make_move(&pair.room, 4).await.unwrap();
            let room = o.make_move(&pair.players[1].1.latest(&pair.room).await, 0).await.unwrap();
            suite.kill_all();
            suite.skip(down_for);
            suite.restart();
            assert_eq!(o.claim_win(&room).await.is_ok(), ending == "NoShow" && !has_outages);

            let history =
                History { prompt_pairs: vec![pair.read_back().await], ..History::default() };
            match &broken_promises(&history)[..] {
                [] if has_outages => {}
                [(NO_UNFAIR_END, evidence)] if !has_outages && evidence.contains(ending) => {}
                broken => panic!("{ending}, given back: {has_outages}: {broken:?}"),
            }
        }
    }
}

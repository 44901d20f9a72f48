//! A watcher's updates as the API sends them: with the whole room, or briefly with what changed.

use noughts_base::Time;
use noughts_proto::{Encoded, PlayerId, timestamp, v1};
use noughts_rules::Mark;
use prost::{Message, bytes::Bytes};

use super::messages::{self, mark};
use crate::{
    record::Record,
    room::{Event, EventKind, Lifecycle, Proposal, Room},
    watch::Update,
};

/// How one caller is sent news.
pub(super) struct Recipient<'a> {
    pub player: Option<PlayerId>,
    pub is_brief: bool,
    pub link_form: &'a str,
}

pub(super) fn watch_message(
    Update { record, missed, before, presence }: Update,
    recipient: &Recipient,
    now: Time,
) -> Encoded<v1::WatchRoomResponse> {
    let mut rest = v1::WatchRoomResponse {
        presence: presence.map(messages::presence),
        my_marks: messages::my_marks(&record.room, recipient.player),
        server_time: timestamp(now),
        ..Default::default()
    };
    let Some(missed) = missed else { return Encoded::of(&rest) };
    let before = before.filter(|_| recipient.is_brief && !missed.truncated);
    if let Some(fields) = before.and_then(|it| change_fields(&it.room, &record, &missed.events)) {
        return Encoded::of_fields_and(fields, &rest);
    }
    rest.events = missed.events.iter().map(messages::event).collect();
    rest.events_truncated = missed.truncated;
    Encoded::of_fields_and(messages::room_field(&record, recipient.link_form), &rest)
}

pub(super) fn wait_message(
    Update { record, missed, presence, .. }: Update,
    recipient: &Recipient,
    now: Time,
) -> Encoded<v1::WaitRoomResponse> {
    let rest = v1::WaitRoomResponse {
        room: None,
        events: missed.iter().flat_map(|missed| &missed.events).map(messages::event).collect(),
        events_truncated: missed.is_some_and(|missed| missed.truncated),
        presence: presence.map(messages::presence),
        my_marks: messages::my_marks(&record.room, recipient.player),
        server_time: timestamp(now),
    };
    Encoded::of_fields_and(messages::room_field(&record, recipient.link_form), &rest)
}

/// The encoded `events` and `change`. Watchers who lack only the last event share one encoding.
fn change_fields(before: &Room, record: &Record, events: &[Event]) -> Option<Bytes> {
    let encode = || {
        let change = Some(change(before, &record.room, events)?);
        let events = events.iter().map(messages::event).collect();
        Some(v1::WatchRoomResponse { change, events, ..Default::default() }.encode_to_vec().into())
    };
    if events.len() == 1 { record.encoded_change.get_or_init(encode).clone() } else { encode() }
}

/// `None` if a `RoomChange` cannot say what the events did.
fn change(before: &Room, after: &Room, events: &[Event]) -> Option<v1::RoomChange> {
    let mut has_moved = [false; 2];
    for event in events {
        let EventKind::MoveMade(mover, _) = event.kind else { return None };
        has_moved[mover as usize] = true;
    }
    let (game, Lifecycle::Open { expire_time }) = (after.game.as_ref()?, after.lifecycle) else {
        return None;
    };
    let running_since = game.clocks.and_then(|clocks| clocks.running_since);
    if running_since.is_some() && running_since != Some(events.last()?.time) {
        return None;
    }
    let (old, new) = (before.game.as_ref()?.play.position().board(), game.play.position().board());
    let squares = new.differences(old).map(|(square, mark)| v1::SquareChange {
        square: Some(square.into()),
        symbol: mark.map_or('.', Mark::letter).into(),
    });
    let [x_remaining, o_remaining] = [0, 1].map(|side| {
        game.clocks.filter(|_| has_moved[side]).and_then(|it| it.remaining[side].try_into().ok())
    });
    let (playable_squares, legal_moves) = messages::choices(game);
    Some(v1::RoomChange {
        playable_squares,
        legal_moves,
        small_boards: new.small_boards(),
        squares: squares.collect(),
        turn: mark(game.turn()),
        expire_time: timestamp(expire_time),
        claimable_time: game.claimable_time.and_then(timestamp),
        forfeit_time: game.forfeit_time.and_then(timestamp),
        draw_offered_by: mark(Proposal::marks(game.draw).0),
        x_remaining,
        o_remaining,
        clock_running: running_since.is_some(),
    })
}

#[cfg(test)]
mod tests {
    use std::{sync::Arc, time::Duration};

    use noughts_rules::{Clock, Movement, Rules, Terms};
    use proptest::prelude::*;

    use super::*;
    use crate::{
        room::{
            Action,
            tests::{
                Mode, START, Table, Who,
                properties::{Step, config},
            },
        },
        rooms::MissedEvents,
    };

    fn terms() -> impl Strategy<Value = Terms> {
        let clock = Clock { initial: Duration::from_hours(24), increment: Duration::from_secs(5) };
        let rules = [
            Rules::CLASSIC,
            Rules::three_pieces(Movement::Anywhere),
            Rules::new(19, 19, 19).unwrap(),
            Rules::GRAVITY,
            Rules::ULTIMATE,
            Rules::VANISHING,
        ];
        (prop::sample::select(rules.to_vec()), prop::option::of(Just(clock)))
            .prop_map(|(rules, clock)| Terms { rules, clock, ..Terms::CLASSIC })
    }

    fn step() -> impl Strategy<Value = Step> {
        let who = prop::sample::select(&[Who::Host, Who::Other]);
        let offers =
            [Action::OfferDraw { move_number: None, id: None }, Action::OfferRematch { id: None }];
        prop_oneof![
            12 => (0..400_usize).prop_map(Step::PlayLegal),
            1 => (who, prop::sample::select(offers.to_vec())).prop_map(|(who, it)| Step::Ask(Some(who), it)),
        ]
    }

    proptest! {
            #![proptest_config(config(100))]

            #[test]
            fn brief_news_of_a_move_is_small_and_makes_the_whole_room(
                terms in terms(),
                mode in prop::sample::select(&[Mode::Invite, Mode::QuickMatch { rated: true }, Mode::Match]),
                steps in prop::collection::vec((step(), 0..9_000_000_u64, prop::bool::weighted(0.8)), 1..150),
            ) {
                let mut table = Table::with_terms(mode, terms);
                table.take(Step::Join(Who::Other));
                let record = |table: &Table| Arc::new(Record::new(table.room.clone(), table.events.clone(), None));
                let recipient = Recipient { player: table.room.x.player(), is_brief: true, link_form: "" };
                let mut before = record(&table);
                for (step, micros, is_read) in steps {
                    table.wait(Duration::from_micros(micros));
                    table.take(step);
                    let events = table.events[before.room.version as usize..].to_vec();
                    if events.is_empty() || !is_read {
                        continue;
                    }
                    let are_moves = events.iter().all(|it| matches!(it.kind, EventKind::MoveMade(..)));
                    let (record, missed) = (record(&table), Some(MissedEvents { events, truncated: false }));
                    let update = Update { record: record.clone(), missed, before: Some(before.clone()), presence: None };
                    let bytes = Bytes::from(watch_message(update, &recipient, START + Duration::from_millis(999)));
                    let news = v1::WatchRoomResponse::decode(bytes).unwrap();
                    prop_assert_eq!((news.change.is_some(), news.room.is_some()), (are_moves, !are_moves));
                    let shown = match &news.change {
                        Some(change) => messages::room(&before, "").after(change, &news.events),
                        None => news.room.clone(),
                    };
                    prop_assert_eq!(shown, Some(messages::room(&record, "")));
                    let lists_choices = news.change.as_ref().is_some_and(|it| it.playable_squares.len() + it.legal_moves.len() > 0);
    if are_moves && news.events.len() == 1 && !lists_choices {
                        let answer = Some(v1::play_response::Answer::WatchRoom(news));
                        let length = v1::PlayResponse { id: 1, answer }.encoded_len();
                        prop_assert!(length <= 100, "{length} bytes");
                    }
                    before = record;
                }
            }
        }
}

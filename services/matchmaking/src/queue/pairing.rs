//! Who plays whom, as a pure function of the tickets and the time.

use std::{collections::BTreeSet, ops::Bound, time::Duration};

use noughts_base::Time;
use noughts_proto::{
    PlayerId, RoomId,
    internal::v1::CreateRoomRequest,
    v1::{FindMatchRequest, RoomMode},
};
use noughts_roster::Roster;
use noughts_rules::Terms;
use prost::Message;

use crate::seats;

/// Players whose ratings are this close are paired without waiting.
const INITIAL_RATING_GAP: f64 = 100.0;
const GAP_DOUBLES_EVERY: Duration = Duration::from_secs(2);
const ANY_GAP_AFTER: Duration = Duration::from_secs(8);
/// Two who avoid each other meet only when both have waited this long for anyone else.
const AVOIDED_MEET_AFTER: Duration = Duration::from_secs(10);

/// A player's entry in the queue.
#[derive(Clone, Debug)]
pub(crate) struct Ticket {
    pub player: PlayerId,
    pub request_id: Vec<u8>,
    /// See [`pool`].
    pub pool: Vec<u8>,
    /// `name` and `character_id` are empty if they were left out.
    pub name: String,
    pub character_id: String,
    pub rating: f64,
    /// See [`Rating::x_share`](crate::ratings::Rating::x_share). It is 0 in an unrated search.
    pub x_share: f64,
    pub avoids: Vec<PlayerId>,
    pub start_time: Time,
}

/// Two tickets, X's first, and the request that makes their room.
pub(crate) struct Pair<'a> {
    pub tickets: [&'a Ticket; 2],
    pub room: CreateRoomRequest,
}

/// The key of a pool. Only tickets with the same key can be paired.
pub(crate) fn pool(terms: Terms, rated: bool, name: String) -> Vec<u8> {
    FindMatchRequest { rules: Some(terms.into()), rated, pool: name, ..Default::default() }
        .encode_to_vec()
}

pub(crate) fn pair_up<'a>(tickets: &'a mut [Ticket], roster: &Roster, now: Time) -> Vec<Pair<'a>> {
    tickets.sort_by(|a, b| (&a.pool, a.start_time).cmp(&(&b.pool, b.start_time)));
    let mut pairs = Vec::new();
    for waiting in tickets.chunk_by(|a, b| a.pool == b.pool) {
        let asked = FindMatchRequest::decode(&*waiting[0].pool).unwrap_or_default();
        let chosen = if asked.rated { by_rating(waiting, now) } else { by_arrival(waiting, now) };
        for indices in chosen {
            let [earlier, later] = indices.map(|index| &waiting[index]);
            let tickets =
                if later.x_share < earlier.x_share { [later, earlier] } else { [earlier, later] };
            pairs.push(Pair { tickets, room: room_for(tickets, &asked, roster) });
        }
    }
    pairs
}

/// Pairs each player, in order of arrival, with the next one whom they may meet.
fn by_arrival(waiting: &[Ticket], now: Time) -> Vec<[usize; 2]> {
    let (mut free, mut pairs) = (BTreeSet::from_iter(0..waiting.len()), Vec::new());
    while let Some(index) = free.pop_first() {
        if let Some(other) = partner(waiting, index, free.iter().copied(), now) {
            free.remove(&other);
            pairs.push([index, other]);
        }
    }
    pairs
}

/// The first candidate whom a player does not avoid. Failing that, the first with whom both have
/// waited for [`AVOIDED_MEET_AFTER`].
fn partner(
    waiting: &[Ticket],
    index: usize,
    mut candidates: impl Iterator<Item = usize> + Clone,
    now: Time,
) -> Option<usize> {
    let welcome =
        candidates.clone().find(|&other| !avoid_each_other(&waiting[index], &waiting[other]));
    let have_waited =
        |&other: &usize| waiting[other.max(index)].start_time.until(now) >= AVOIDED_MEET_AFTER;
    welcome.or_else(|| candidates.find(have_waited))
}

fn avoid_each_other(one: &Ticket, other: &Ticket) -> bool {
    one.avoids.contains(&other.player) || other.avoids.contains(&one.player)
}

/// Pairs each player, in order of arrival, with the closer of their two neighbours in rating, if
/// both have waited long enough for that gap.
fn by_rating(waiting: &[Ticket], now: Time) -> Vec<[usize; 2]> {
    let key = |index: usize| (waiting[index].rating.round() as i64, index);
    let mut free = BTreeSet::from_iter((0..waiting.len()).map(key));
    let mut pairs = Vec::new();
    for (index, ticket) in waiting.iter().enumerate() {
        if !free.contains(&key(index)) {
            continue;
        }
        let below = free.range(..key(index)).rev().map(|&(_, other)| other);
        let above =
            free.range((Bound::Excluded(key(index)), Bound::Unbounded)).map(|&(_, other)| other);
        let neighbours = [partner(waiting, index, below, now), partner(waiting, index, above, now)];
        let gap = |other: usize| (waiting[other].rating - ticket.rating).abs();
        let is_fair = |&other: &usize| {
            gap(other) <= allowed_gap(waiting[other.max(index)].start_time.until(now))
        };
        let avoids = |other: usize| avoid_each_other(ticket, &waiting[other]);
        let by_preference =
            |&a: &usize, &b: &usize| avoids(a).cmp(&avoids(b)).then(gap(a).total_cmp(&gap(b)));
        if let Some(other) = neighbours.into_iter().flatten().filter(is_fair).min_by(by_preference)
        {
            free.remove(&key(index));
            free.remove(&key(other));
            pairs.push([index.min(other), index.max(other)]);
        }
    }
    pairs
}

fn allowed_gap(shorter_wait: Duration) -> f64 {
    if shorter_wait >= ANY_GAP_AFTER {
        return f64::INFINITY;
    }
    INITIAL_RATING_GAP * shorter_wait.div_duration_f64(GAP_DOUBLES_EVERY).exp2()
}

fn room_for([x, o]: [&Ticket; 2], asked: &FindMatchRequest, roster: &Roster) -> CreateRoomRequest {
    let x_character = roster.character(&x.character_id);
    let o_character =
        roster.character(&o.character_id).filter(|_| o.character_id != x.character_id);
    let [x_character, o_character] = seats::two_characters(roster, x_character, o_character);
    let seat = |ticket: &Ticket, character| {
        let name = Some(ticket.name.clone()).filter(|name| !name.is_empty());
        Some(seats::seat(ticket.player, name, character))
    };
    CreateRoomRequest {
        room_id: RoomId::random().to_string(),
        mode: RoomMode::QuickMatch.into(),
        rules: asked.rules,
        rated: asked.rated,
        x: seat(x, x_character),
        o: seat(o, o_character),
        ..CreateRoomRequest::default()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use noughts_rules::Starter;
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    fn ticket(rated: bool, rating: f64, seconds_waited: f64) -> Ticket {
        Ticket {
            player: PlayerId::random(),
            request_id: Vec::new(),
            pool: pool(Terms::CLASSIC, rated, String::new()),
            name: String::new(),
            character_id: String::new(),
            rating,
            x_share: 0.0,
            avoids: Vec::new(),
            start_time: Time(0) - Duration::from_secs_f64(seconds_waited),
        }
    }

    /// `waiting` has each player's rating and wait. `expected` has each pair's ratings, X's first.
    #[track_caller]
    fn check(rated: bool, waiting: &[(f64, f64)], expected: &[[f64; 2]]) {
        let mut tickets = Vec::from_iter(waiting.iter().map(|&(it, wait)| ticket(rated, it, wait)));
        let pairs = pair_up(&mut tickets, &Roster::built_in(), Time(0));
        assert_eq!(Vec::from_iter(pairs.iter().map(|it| it.tickets.map(|it| it.rating))), expected);
    }

    #[test]
    fn unrated_players_are_paired_in_turn_and_the_longer_wait_is_x() {
        check(false, &[(1000., 0.), (2000., 1.), (1000., 2.)], &[[1000., 2000.]]);
    }

    #[test]
    fn the_closer_rating_is_preferred() {
        check(true, &[(1500., 9.), (1420., 9.), (1560., 0.)], &[[1500., 1560.]]);
        check(true, &[(1200., 1.), (1800., 1.), (1790., 0.)], &[[1800., 1790.]]);
    }

    #[test]
    fn the_gap_widens_with_the_shorter_wait_until_any_two_are_paired() {
        check(true, &[(1500., 60.), (1601., 0.)], &[]);
        check(true, &[(1500., 60.), (1900., 3.9)], &[]);
        check(true, &[(1500., 60.), (1900., 4.)], &[[1500., 1900.]]);
        check(true, &[(100., 8.), (9000., 9.)], &[[9000., 100.]]);
    }

    #[test]
    fn two_who_avoid_each_other_meet_anyone_else_first_and_each_other_after_ten_seconds() {
        for (waits, expected) in [
            (&[60., 9.9][..], None),
            (&[60., 10.], Some([1500., 1501.])),
            (&[2., 1., 0.], Some([1500., 1502.])),
            (&[60., 50., 0.], Some([1500., 1502.])),
        ] {
            for (rated, avoider) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
                let of = |(&wait, rating): (_, i32)| ticket(rated, rating.into(), wait);
                let mut tickets = Vec::from_iter(waits.iter().zip(1500..).map(of));
                tickets[avoider].avoids = vec![tickets[1 - avoider].player];
                let pairs = pair_up(&mut tickets, &Roster::built_in(), Time(0));
                let ratings = pairs.first().map(|it| it.tickets.map(|it| it.rating));
                assert_eq!(ratings, expected, "{waits:?}");
            }
        }
    }

    #[test]
    fn x_is_whoever_has_been_x_less_often_and_otherwise_waited_longer() {
        for (shares, x) in [([0.5, 0.4], 1501.), ([0.4, 0.5], 1500.), ([0.5, 0.5], 1500.)] {
            let mut tickets = [ticket(true, 1500., 1.), ticket(true, 1501., 0.)];
            tickets.iter_mut().zip(shares).for_each(|(ticket, share)| ticket.x_share = share);
            assert_eq!(pair_up(&mut tickets, &Roster::built_in(), Time(0))[0].tickets[0].rating, x);
        }
    }

    #[test]
    fn o_gives_way_over_a_character_and_a_name_follows_the_character() {
        for (chosen, given) in [
            (["odo", "odo"], ["Odo", "Pip"]),
            (["pip", "pip"], ["Pip", "Marlow"]),
            (["", "pip"], ["Marlow", "Pip"]),
            (["", ""], ["Pip", "Marlow"]),
        ] {
            let mut tickets =
                chosen.map(|id| Ticket { character_id: id.into(), ..ticket(false, 0., 0.) });
            let room = pair_up(&mut tickets, &Roster::built_in(), Time(0)).remove(0).room;
            assert_eq!([room.x.unwrap().name, room.o.unwrap().name], given);
        }
    }

    #[test]
    fn in_a_crowd_nobody_is_paired_twice_across_pools_or_left_beside_a_partner() {
        let mut rng = StdRng::seed_from_u64(7);
        let mut tickets = Vec::from_iter((0..2001).map(|_| {
            let starter = if rng.random() { Starter::Loser } else { Starter::Alternate };
            let pool = pool(Terms { starter, ..Terms::CLASSIC }, rng.random(), String::new());
            let rating = rng.random_range(0.0..3000.0);
            Ticket { pool, ..ticket(true, rating, rng.random_range(8.0..20.0)) }
        }));
        let pairs = pair_up(&mut tickets, &Roster::built_in(), Time(0));
        let mut seated = HashSet::new();
        for Pair { tickets: [x, o], .. } in pairs {
            assert!(x.pool == o.pool && x.start_time <= o.start_time);
            assert!(seated.insert(x.player) && seated.insert(o.player));
        }
        let left = Vec::from_iter(tickets.iter().filter(|it| !seated.contains(&it.player)));
        assert_eq!(HashSet::<_>::from_iter(left.iter().map(|it| &it.pool)).len(), left.len());
    }
}

//! What `--webhook-results` posts. Unlike a notice it is for no player, and stays true.

use noughts_proto::internal::v1::{Post, post::Kind};

pub(crate) fn type_name(post: &Post) -> &'static str {
    match post.kind {
        Some(Kind::GameFinished(_)) => "game.finished",
        Some(Kind::PlayerDeleted(_)) => "player.deleted",
        None => "unknown",
    }
}

/// An id that stays the same however often the post is queued.
pub(crate) fn id(post: &Post) -> String {
    let subject = match &post.kind {
        Some(Kind::GameFinished(result)) => &result.id,
        Some(Kind::PlayerDeleted(deleted)) => &deleted.player_id,
        None => "",
    };
    format!("{}_{subject}", type_name(post))
}

/// X's id and O's, in a result.
pub(crate) fn players(post: &Post) -> [Option<&str>; 2] {
    let Some(Kind::GameFinished(result)) = &post.kind else { return [None; 2] };
    [&result.x, &result.o].map(|seat| Some(&*seat.as_ref()?.player_id))
}

/// Makes a result as it would be had these players been deleted before it was read.
pub(crate) fn erase(post: &mut Post, players: &[String]) {
    let Some(Kind::GameFinished(result)) = &mut post.kind else { return };
    result.metadata.clear();
    for (seat, external_id) in
        [(&mut result.x, &mut result.x_external_id), (&mut result.o, &mut result.o_external_id)]
    {
        if let Some(seat) = seat.as_mut().filter(|seat| players.contains(&seat.player_id)) {
            (seat.name, seat.deleted) = (noughts_proto::DELETED_NAME.into(), true);
            external_id.clear();
        }
    }
}

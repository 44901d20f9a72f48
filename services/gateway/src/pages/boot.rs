//! What the app is told with its page, so that its first screen waits for no call. `boot.js` in the
//! app has the type.

use noughts_roster::{Difficulty, Identity, Opponent};
use noughts_service::Deployment;
use serde_json::{Value, json};

use super::assets::Assets;

/// The part that is the same for every request.
pub(super) fn data(deployment: &Deployment, assets: &Assets, logo: &str) -> Value {
    let Deployment { settings, roster, locales, .. } = deployment;
    let languages = (locales.all().iter())
        .map(|it| json!({ "tag": it.tag, "name": it.name(), "direction": it.direction() }));
    let characters =
        roster.characters().map(|Identity { id, name, .. }| json!({ "id": id, "name": name }));
    json!({
        "site": { "name": roster.site.name(), "logo": logo },
        "languages": Vec::from_iter(languages),
        "assets": assets.fingerprints(),
        "characters": Vec::from_iter(characters),
        "opponents": Vec::from_iter(roster.opponents().map(opponent)),
        "publicUrl": settings.public_url,
        "publicNames": settings.public_names.as_str_name(),
        "features": settings.features(),
        "privateRooms": settings.private_rooms,
        "roomLink": settings.room_link,
        "maxSpectators": settings.max_spectators,
        "maxBoardSide": noughts_proto::MAX_BOARD_SIDE,
    })
}

fn opponent(Opponent { identity, difficulty, description, .. }: &Opponent) -> Value {
    let level = match difficulty {
        Difficulty::Easy => "easy",
        Difficulty::Medium => "medium",
        Difficulty::Hard => "hard",
    };
    json!({ "id": identity.id, "name": identity.name, "level": level, "description": description })
}

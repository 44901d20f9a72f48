//! Checks the name and character that a player asks for, and fills in what they leave out.

use noughts_locales::message;
use noughts_proto::{
    PlayerId,
    v1::{ErrorReason, Seat},
};
use noughts_roster::{Identity, Name, Roster};
use tonic::Status;

use crate::players::Player;

/// `None` if the name was left out. An error names the request's `field`.
pub(crate) fn name(
    roster: &Roster,
    field: &str,
    text: Option<&str>,
) -> Result<Option<String>, Status> {
    let name = well_formed_name(field, text)?;
    name.iter().try_for_each(|name| check_not_blocked(roster, field, name)).map(|()| name)
}

pub(crate) fn well_formed_name(field: &str, text: Option<&str>) -> Result<Option<String>, Status> {
    let name = text.map(Name::parse).transpose();
    Ok(name
        .map_err(|why| ErrorReason::InvalidName.status(why.with("field", &field)))?
        .map(String::from))
}

pub(crate) fn check_not_blocked(roster: &Roster, field: &str, name: &str) -> Result<(), Status> {
    if roster.blocked_names.blocks(name) {
        return Err(ErrorReason::InvalidName.status(message!("error-name-blocked", field = field)));
    }
    Ok(())
}

/// The name that a player asks for in a seat, unless theirs is locked.
pub(crate) fn chosen_name(
    roster: &Roster,
    player: &Player,
    field: &str,
    text: Option<&str>,
) -> Result<Option<String>, Status> {
    player.locked_name().map_or_else(|| name(roster, field, text), |locked| Ok(Some(locked)))
}

/// `None` if the id was left out.
pub(crate) fn character<'a>(roster: &'a Roster, id: &str) -> Result<Option<&'a Identity>, Status> {
    if id.is_empty() {
        return Ok(None);
    }
    roster.character(id).map(Some).ok_or_else(|| {
        let ids = Vec::from_iter(roster.characters().map(|character| &*character.id)).join(", ");
        ErrorReason::CharacterNotFound.status(message!("error-no-such-character", choices = ids))
    })
}

pub(crate) fn first_free<'a>(roster: &'a Roster, taken_id: Option<&str>) -> &'a Identity {
    let mut free = roster.characters().filter(|character| Some(&*character.id) != taken_id);
    free.next().expect("a roster has at least eight")
}

/// X's character and O's. One that was left out becomes the first that the other does not have.
pub(crate) fn two_characters<'a>(
    roster: &'a Roster,
    x: Option<&'a Identity>,
    o: Option<&'a Identity>,
) -> [&'a Identity; 2] {
    let x = x.unwrap_or(first_free(roster, o.map(|o| &*o.id)));
    [x, o.unwrap_or(first_free(roster, Some(&x.id)))]
}

pub(crate) fn seat(player: PlayerId, name: Option<String>, character: &Identity) -> Seat {
    Seat {
        player_id: player.to_string(),
        name: name.unwrap_or_else(|| character.name.clone()),
        character_id: character.id.clone(),
        ..Seat::default()
    }
}

//! Reads who a player asks to be.

use noughts_proto::v1::ErrorReason;
use noughts_roster::{Identity, Name, Roster};
use tonic::Status;

/// None if the name was left out.
pub(crate) fn name(text: Option<&str>) -> Result<Option<Name>, Status> {
    text.map(Name::parse).transpose().map_err(|why| ErrorReason::InvalidName.status(why))
}

/// None if the id was left out.
pub(crate) fn character<'a>(roster: &'a Roster, id: &str) -> Result<Option<&'a Identity>, Status> {
    if id.is_empty() {
        return Ok(None);
    }
    roster.character(id).map(Some).ok_or_else(|| {
        let ids = Vec::from_iter(roster.characters().map(|character| &*character.id)).join(", ");
        ErrorReason::CharacterNotFound
            .status(format!("There is no such character. Choose one of: {ids}."))
    })
}

pub(crate) fn first_free<'a>(roster: &'a Roster, taken_id: Option<&str>) -> &'a Identity {
    let mut free = roster.characters().filter(|character| Some(&*character.id) != taken_id);
    free.next().expect("a roster has at least eight")
}

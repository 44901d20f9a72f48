//! Who a player can be.

use noughts_proto::v1::ErrorReason;
use tonic::Status;

#[derive(Clone, Copy)]
pub(crate) struct Character {
    /// Stored in seats, so never changed. Also names the portrait in `clients/web/public/art`.
    pub id: &'static str,
    pub name: &'static str,
}

/// In the order in which they are given out.
pub(crate) const CAST: [Character; 8] = [
    Character { id: "pip", name: "Pip" },
    Character { id: "marlow", name: "Marlow" },
    Character { id: "tansy", name: "Tansy" },
    Character { id: "bramble", name: "Bramble" },
    Character { id: "odo", name: "Odo" },
    Character { id: "juniper", name: "Juniper" },
    Character { id: "fizz", name: "Fizz" },
    Character { id: "mochi", name: "Mochi" },
];

impl Character {
    /// None if the id was left out.
    pub(crate) fn asked_for(id: &str) -> Result<Option<Self>, Status> {
        if id.is_empty() {
            return Ok(None);
        }
        let found = CAST.into_iter().find(|character| character.id.eq_ignore_ascii_case(id.trim()));
        found.map(Some).ok_or_else(|| {
            let ids = CAST.map(|character| character.id).join(", ");
            ErrorReason::CharacterNotFound
                .status(format!("There is no such character. Choose one of: {ids}."))
        })
    }

    pub(crate) fn first_free(taken_id: Option<&str>) -> Self {
        CAST[usize::from(taken_id == Some(CAST[0].id))]
    }
}

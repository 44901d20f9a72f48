//! Who may see a room.

use noughts_proto::PlayerId;

use super::{Refusal, Room};

/// Whoever asks to see a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Onlooker {
    pub player: Option<PlayerId>,
    pub has_key: bool,
}

impl Room {
    /// A private invite shows until it is accepted, since its link is how the friend gets in.
    pub(crate) fn check_visible(
        &self,
        Onlooker { player, has_key }: Onlooker,
    ) -> Result<(), Refusal> {
        let is_hidden = self.options.is_private && self.o.is_some() && !has_key;
        let mut admitted = self.players().chain(self.options.spectators.iter().copied());
        if is_hidden && !admitted.any(|it| Some(it) == player) {
            Err(Refusal::Private)
        } else {
            Ok(())
        }
    }
}

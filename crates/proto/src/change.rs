//! Makes the whole room from a brief watch's news.

use crate::v1::{Room, RoomChange, RoomEvent, room_event::Kind};

impl Room {
    /// Applies a `change` and the `events` beside it, as [`RoomChange`] describes. `None` if they
    /// do not follow from this room.
    pub fn after(mut self, change: &RoomChange, events: &[RoomEvent]) -> Option<Self> {
        let (game, last) = (self.game.as_mut()?, events.last()?);
        for event in events {
            self.version += 1;
            match &event.kind {
                Some(Kind::MoveMade(made)) if event.version == self.version => {
                    game.moves.push(made.r#move?);
                }
                _ => return None,
            }
        }
        for changed in &change.squares {
            let index = usize::try_from(changed.square?).ok()?;
            game.board.get(index..=index)?;
            game.board.replace_range(index..=index, &changed.symbol);
        }
        game.turn = change.turn;
        game.claimable_time = change.claimable_time;
        game.forfeit_time = change.forfeit_time;
        game.draw_offered_by = change.draw_offered_by;
        game.draw_offers = None;
        game.playable_squares.clone_from(&change.playable_squares);
        game.legal_moves.clone_from(&change.legal_moves);
        game.small_boards.clone_from(&change.small_boards);
        if let Some(clocks) = &mut game.clocks {
            clocks.x_remaining = change.x_remaining.or(clocks.x_remaining);
            clocks.o_remaining = change.o_remaining.or(clocks.o_remaining);
            clocks.turn_start_time = last.event_time.filter(|_| change.clock_running);
        }
        self.expire_time = change.expire_time;
        self.last_event = Some(last.clone());
        Some(self)
    }
}

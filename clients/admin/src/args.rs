//! The commands, and their arguments.

use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum, value_parser};
use noughts_proto::v1::{Mark, RoomMode, RoomStatus};
use noughts_settings::values;

#[derive(Subcommand)]
pub enum Action {
    /// Count players and rooms
    Totals,
    /// List rooms, newest first
    #[command(aliases = ["list", "search"])]
    Rooms {
        /// Part of a name, a player's id, or a room's id or link
        text: Option<String>,
        #[arg(long, ignore_case = true)]
        status: Option<Status>,
        #[arg(long, ignore_case = true)]
        mode: Option<Mode>,
        #[command(flatten)]
        limit: Limit,
    },
    /// Show a room, with its board and history
    Show {
        /// Its id or link
        room: String,
    },
    /// Close a room for good; a game in progress is abandoned, and a damaged room is deleted
    Close {
        /// Its id or link
        room: String,
    },
    /// End the game in a room, as a win for one side or as a draw
    EndGame {
        /// Its id or link
        room: String,
        #[arg(ignore_case = true)]
        winner: Winner,
    },
    /// List players, the most recently seen first
    Players {
        /// Part of a name or an alias, or a whole id or external id
        text: Option<String>,
        #[command(flatten)]
        limit: Limit,
    },
    /// Show a player
    Player(Who),
    /// Give a player another name, in their seats too
    Rename {
        #[command(flatten)]
        who: Who,
        name: String,
        /// Keep them from changing it
        #[arg(long)]
        lock: bool,
    },
    /// Refuse all of a player's calls, and take them off the leaderboards
    Suspend {
        #[command(flatten)]
        who: Who,
        /// How long, such as 3d [default: for good]
        #[arg(long = "for", value_name = "DURATION", value_parser = values::duration)]
        duration: Option<Duration>,
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// End a player's suspension
    LiftSuspension(Who),
    /// Revoke all of a player's tokens. A guest then needs `recover`
    RevokeTokens(Who),
    /// Make a code that lets a device become the player
    Recover(Who),
    /// Delete a player for good: resign their games, close their rooms and erase their name
    DeletePlayer(Who),
    /// List what moderators have done, newest first
    Actions {
        /// Only to this player
        player: Option<String>,
        #[command(flatten)]
        limit: Limit,
    },
}

#[derive(Args)]
pub struct Who {
    /// Their id, as `players` gives it, or ext:EXTERNAL_ID
    pub(crate) player: String,
}

#[derive(Args, Clone, Copy)]
pub struct Limit {
    /// The most to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub(crate) limit: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Winner {
    X = Mark::X as isize,
    O = Mark::O as isize,
    Draw = Mark::Unspecified as isize,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Status {
    Waiting = RoomStatus::Waiting as isize,
    Playing = RoomStatus::Playing as isize,
    GameOver = RoomStatus::GameOver as isize,
    Closed = RoomStatus::Closed as isize,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    Invite = RoomMode::Invite as isize,
    Computer = RoomMode::Computer as isize,
    SharedDevice = RoomMode::SharedDevice as isize,
    QuickMatch = RoomMode::QuickMatch as isize,
    Match = RoomMode::Match as isize,
}

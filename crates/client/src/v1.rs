//! The API's messages that a program reads or sends.
//!
//! ```
//! use std::time::Duration;
//!
//! use noughts_client::v1::{Clock, Rules};
//!
//! let blitz = Clock::new(Duration::from_secs(180), Duration::from_secs(2));
//! let five_in_a_row = Rules::board(15, 15, 5).with_clock(Some(blitz));
//! ```
//!
//! An enum field is an `i32`. The method of the same name reads it, and returns `Unspecified` for a
//! value that is newer than this crate. The version of prost's traits that the messages implement
//! may change with any release.

pub use noughts_proto::v1::{
    Account, ActionKind, AnalyzeResponse, BoardRating, BoardStats, Character, Clock, ClockStarted,
    Clocks, CreateDeviceCodeResponse, CreateGuestResponse, Difficulty, DrawDeclined, DrawOffered,
    EndReason, EnsurePlayerResponse, ErrorReason, FindMatchResponse, FinishedGame, Game, GameEnded,
    GameResult, GameStarted, GetInviteResponse, GetLeaderboardResponse, GetMeResponse,
    GetPlayerStatsResponse, GetRoomResponse, GetServerInfoResponse, Idea, InspectRoomResponse,
    IssueTokenResponse, LeaderboardEntry, ListActionsResponse, ListPlayerResultsResponse,
    ListResultsResponse, Mark, Mistake, ModeratedPlayer, ModerationAction, Move, MoveAnalysis,
    MoveMade, MoveReview, Movement, OfferCounts, Opponent, Outcome, Player, PlayerDeleted,
    PlayerJoined, PlayerRenamed, Position, Presence, Profile, PublicNames, RatedGame, RatingChange,
    RecoverPlayerResponse, RedeemDeviceCodeResponse, RematchDeclined, RematchOffered,
    RematchWithdrawn, Room, RoomChange, RoomClosed, RoomCreated, RoomEvent, RoomMode, RoomRequest,
    RoomStatus, Rules, SearchPlayersResponse, SearchRoomsResponse, Searching, Seat, Series,
    SignInResponse, SquareChange, Starter, Suspension, Tally, TimeGivenBack, Variant,
    WaitRoomResponse, WatchInboxResponse, WatchRoomResponse, export_my_data_response,
    export_player_response, find_match_response, room_event,
};
pub use prost_types::{Duration, Timestamp};

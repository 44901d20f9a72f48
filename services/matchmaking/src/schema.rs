use noughts_store::Schema;

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    written_at_start: &[],
    sqlite: &[
        include_str!("../migrations/sqlite/0001_matchmaking.sql"),
        include_str!("../migrations/sqlite/0002_matchmaking.sql"),
    ],
    postgres: &[
        include_str!("../migrations/postgres/0001_matchmaking.sql"),
        include_str!("../migrations/postgres/0002_matchmaking.sql"),
    ],
};

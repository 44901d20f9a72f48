-- Times are microseconds since 1970. No token is stored: one is checked by its signature.

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    -- NULL until the player gives one.
    name TEXT,
    create_time INTEGER NOT NULL,
    -- When they were last looked up, to within an hour.
    seen_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX players_by_seen_time ON players (seen_time, id);

-- At an OpenID Connect provider.
CREATE TABLE accounts (
    player_id TEXT PRIMARY KEY,
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    UNIQUE (issuer, subject)
) STRICT, WITHOUT ROWID;

CREATE TABLE device_codes (
    player_id TEXT PRIMARY KEY,
    -- The code's SHA-256.
    digest BLOB NOT NULL UNIQUE,
    expire_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Deleted players, until every service has forgotten them.
CREATE TABLE erasures (
    player_id TEXT PRIMARY KEY,
    delete_time INTEGER NOT NULL,
    due_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX erasures_by_due_time ON erasures (due_time);

-- The queue for quick matches.
CREATE TABLE tickets (
    player_id TEXT PRIMARY KEY,
    request_id BLOB NOT NULL,
    -- Equal for those who may be paired: a FindMatchRequest with only `rules` and `rated`.
    pool BLOB NOT NULL,
    -- Each is empty if it was left out.
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating REAL NOT NULL,
    start_time INTEGER NOT NULL,
    -- The replica that has the player's stream, and so puts off `expire_time`.
    keeper INTEGER NOT NULL,
    expire_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Pairs whose room is owed.
CREATE TABLE pairs (
    room_id TEXT PRIMARY KEY,
    x_player_id TEXT NOT NULL,
    o_player_id TEXT NOT NULL,
    -- The CreateRoomRequest to send.
    room BLOB NOT NULL,
    -- When to send it, if no stream has.
    due_time INTEGER NOT NULL
) STRICT;

CREATE INDEX pairs_by_x ON pairs (x_player_id);
CREATE INDEX pairs_by_o ON pairs (o_player_id);
CREATE INDEX pairs_by_due_time ON pairs (due_time);

-- The room that each search led to.
CREATE TABLE searches (
    player_id TEXT NOT NULL,
    request_id BLOB NOT NULL,
    room_id TEXT NOT NULL,
    pair_time INTEGER NOT NULL,
    PRIMARY KEY (player_id, request_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    -- Such as `15x15/5`.
    board TEXT NOT NULL,
    player_id TEXT NOT NULL,
    rating REAL NOT NULL,
    deviation REAL NOT NULL,
    volatility REAL NOT NULL,
    games INTEGER NOT NULL,
    -- When the last of them was counted.
    count_time INTEGER NOT NULL,
    PRIMARY KEY (player_id, board)
) STRICT, WITHOUT ROWID;

CREATE INDEX leaderboards ON ratings (board, rating, player_id);

-- The games that have been counted. A room has at most one, so this is what makes it count once.
CREATE TABLE counted_games (
    room_id TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE rating_changes (
    room_id TEXT NOT NULL,
    mark TEXT NOT NULL,
    player_id TEXT NOT NULL,
    old_rating REAL NOT NULL,
    new_rating REAL NOT NULL,
    new_deviation REAL NOT NULL,
    PRIMARY KEY (room_id, mark)
) STRICT, WITHOUT ROWID;

CREATE INDEX rating_changes_by_player ON rating_changes (player_id);

-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The secret with the lowest position is the one that signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The periods in which players could move. The gaps between them are outages.
CREATE TABLE uptime (
    number INTEGER PRIMARY KEY,
    -- When the outage before this period began. NULL for the first period, whose times are those of
    -- 0.1.0's last write, if any. SQL cannot read that from the rooms' states, so the first start
    -- does.
    outage_time INTEGER,
    start_time INTEGER NOT NULL,
    -- The period's latest heartbeat, by the rooms service's clock and by the database's own.
    alive_time INTEGER NOT NULL,
    database_time INTEGER NOT NULL
) STRICT;

-- With replicas: when any of them last had a stream from the side to move in a live match.
ALTER TABLE rooms ADD COLUMN seen_time INTEGER;

-- Every finished game passes through `new_results`, in the commit that ends it. One replica at a time
-- then moves it to the three tables after that, so numbers become visible in order. A result's moves
-- and names stay in its room, so a rename or a deletion need not look for them.
CREATE TABLE new_results (
    end_time INTEGER NOT NULL,
    room_id TEXT NOT NULL,
    game_number INTEGER NOT NULL,
    -- A player's id, or the computer's.
    x_id TEXT NOT NULL,
    o_id TEXT NOT NULL,
    -- As `player_results.outcome`. O's is NULL unless O is a second player.
    x_outcome INTEGER NOT NULL,
    o_outcome INTEGER,
    -- A noughts.v1.RoomMode.
    mode INTEGER NOT NULL,
    -- Such as `15x15/5`.
    board TEXT NOT NULL,
    rated INTEGER NOT NULL,
    -- 0 for a game that ended in 0.1.0, which goes only into its players' histories.
    in_feed INTEGER NOT NULL,
    trace_parent BLOB,
    PRIMARY KEY (end_time, room_id, game_number)
) STRICT, WITHOUT ROWID;

-- The feed.
CREATE TABLE results (
    number INTEGER PRIMARY KEY,
    -- When it got its number. This never decreases.
    number_time INTEGER NOT NULL,
    end_time INTEGER NOT NULL,
    room_id TEXT NOT NULL,
    game_number INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    in_feed INTEGER NOT NULL,
    trace_parent BLOB
) STRICT;

CREATE INDEX rated_results ON results (rated, number) WHERE rated = 1;

-- Each player's history.
CREATE TABLE player_results (
    player_id TEXT NOT NULL,
    end_time INTEGER NOT NULL,
    room_id TEXT NOT NULL,
    game_number INTEGER NOT NULL,
    -- The game's place in `results`, which thus needs no index of rooms.
    number INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    opponent_id TEXT NOT NULL,
    mode INTEGER NOT NULL,
    board TEXT NOT NULL,
    -- 1 for a win, 2 for a loss, 3 for a draw, and 0 if the game counts in no statistic.
    outcome INTEGER NOT NULL,
    PRIMARY KEY (player_id, end_time, room_id, game_number)
) STRICT, WITHOUT ROWID;

-- The counts of the rows of `player_results`.
CREATE TABLE player_totals (
    player_id TEXT NOT NULL,
    board TEXT NOT NULL,
    mode INTEGER NOT NULL,
    outcome INTEGER NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (player_id, board, mode, outcome)
) STRICT, WITHOUT ROWID;

-- `end` is the last number given, with its time. The other rows are how far each reader has come.
CREATE TABLE feed_cursors (
    name TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    number_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Rated games that 0.1.0 had yet to count come before number 1, where only the ratings look.
INSERT INTO results
SELECT row_number() OVER (ORDER BY end_time, room_id) - count(*) OVER (), 0, end_time, room_id, 1, 1, 0, NULL FROM outbox;

DROP TABLE outbox;

-- How far the games that 0.1.0 stored have been put into histories. SQL cannot read them, so the
-- service does: first each room's latest game, and then the earlier ones. The row goes at the end.
CREATE TABLE backfill (
    stage INTEGER PRIMARY KEY,
    room_id TEXT NOT NULL,
    game_number INTEGER NOT NULL
) STRICT;

INSERT INTO backfill SELECT 1, '', 0 WHERE EXISTS (SELECT 1 FROM rooms);

-- The backend's request ids are under this id, and are too many to look through for one room's.
CREATE INDEX backend_requests ON requests (room_id) WHERE player_id = '0000000000000000';

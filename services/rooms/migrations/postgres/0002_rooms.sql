-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

CREATE TABLE uptime (
    number BIGINT PRIMARY KEY,
    outage_time BIGINT,
    start_time BIGINT NOT NULL,
    alive_time BIGINT NOT NULL,
    database_time BIGINT NOT NULL
) WITH (fillfactor = 50);

ALTER TABLE rooms ADD COLUMN seen_time BIGINT;

CREATE TABLE new_results (
    end_time BIGINT NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    game_number BIGINT NOT NULL,
    x_id TEXT COLLATE "C" NOT NULL,
    o_id TEXT COLLATE "C" NOT NULL,
    x_outcome BIGINT NOT NULL,
    o_outcome BIGINT,
    mode BIGINT NOT NULL,
    board TEXT COLLATE "C" NOT NULL,
    rated BIGINT NOT NULL,
    in_feed BIGINT NOT NULL,
    trace_parent BYTEA,
    PRIMARY KEY (end_time, room_id, game_number)
);

CREATE TABLE results (
    number BIGINT PRIMARY KEY,
    number_time BIGINT NOT NULL,
    end_time BIGINT NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    game_number BIGINT NOT NULL,
    rated BIGINT NOT NULL,
    in_feed BIGINT NOT NULL,
    trace_parent BYTEA
);

CREATE INDEX rated_results ON results (rated, number) WHERE rated = 1;

CREATE TABLE player_results (
    player_id TEXT COLLATE "C" NOT NULL,
    end_time BIGINT NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    game_number BIGINT NOT NULL,
    number BIGINT NOT NULL,
    rated BIGINT NOT NULL,
    opponent_id TEXT COLLATE "C" NOT NULL,
    mode BIGINT NOT NULL,
    board TEXT COLLATE "C" NOT NULL,
    outcome BIGINT NOT NULL,
    -- A player's rows are scattered over the table, so their statistics are read from the index alone.
    PRIMARY KEY (player_id, end_time, room_id, game_number) INCLUDE (opponent_id, mode, board, outcome)
);

CREATE TABLE player_totals (
    player_id TEXT COLLATE "C" NOT NULL,
    board TEXT COLLATE "C" NOT NULL,
    mode BIGINT NOT NULL,
    outcome BIGINT NOT NULL,
    games BIGINT NOT NULL,
    PRIMARY KEY (player_id, board, mode, outcome)
);

CREATE TABLE feed_cursors (
    name TEXT COLLATE "C" PRIMARY KEY,
    number BIGINT NOT NULL,
    number_time BIGINT NOT NULL
);

INSERT INTO results
SELECT row_number() OVER (ORDER BY end_time, room_id) - count(*) OVER (), 0, end_time, room_id, 1, 1, 0, NULL FROM outbox;

DROP TABLE outbox;

CREATE TABLE backfill (
    stage BIGINT PRIMARY KEY,
    room_id TEXT COLLATE "C" NOT NULL,
    game_number BIGINT NOT NULL
);

INSERT INTO backfill SELECT 1, '', 0 WHERE EXISTS (SELECT 1 FROM rooms);

CREATE INDEX backend_requests ON requests (room_id) WHERE player_id = '0000000000000000';

-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE players (
    id TEXT COLLATE "C" PRIMARY KEY,
    name TEXT,
    create_time BIGINT NOT NULL,
    seen_time BIGINT NOT NULL
);

CREATE INDEX players_by_seen_time ON players (seen_time, id);

CREATE TABLE accounts (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    issuer TEXT COLLATE "C" NOT NULL,
    subject TEXT COLLATE "C" NOT NULL,
    UNIQUE (issuer, subject)
);

CREATE TABLE device_codes (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    digest BYTEA NOT NULL UNIQUE,
    expire_time BIGINT NOT NULL
);

CREATE TABLE erasures (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    delete_time BIGINT NOT NULL,
    due_time BIGINT NOT NULL
);

CREATE INDEX erasures_by_due_time ON erasures (due_time);

CREATE TABLE tickets (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    request_id BYTEA NOT NULL,
    pool BYTEA NOT NULL,
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    start_time BIGINT NOT NULL,
    keeper BIGINT NOT NULL,
    expire_time BIGINT NOT NULL
);

CREATE TABLE pairs (
    room_id TEXT COLLATE "C" PRIMARY KEY,
    x_player_id TEXT COLLATE "C" NOT NULL,
    o_player_id TEXT COLLATE "C" NOT NULL,
    room BYTEA NOT NULL,
    due_time BIGINT NOT NULL
);

CREATE INDEX pairs_by_x ON pairs (x_player_id);
CREATE INDEX pairs_by_o ON pairs (o_player_id);
CREATE INDEX pairs_by_due_time ON pairs (due_time);

CREATE TABLE searches (
    player_id TEXT COLLATE "C" NOT NULL,
    request_id BYTEA NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    pair_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, request_id)
);

CREATE TABLE ratings (
    board TEXT COLLATE "C" NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL,
    count_time BIGINT NOT NULL,
    PRIMARY KEY (player_id, board)
);

CREATE INDEX leaderboards ON ratings (board, rating, player_id);

CREATE TABLE counted_games (
    room_id TEXT COLLATE "C" PRIMARY KEY
);

CREATE TABLE rating_changes (
    room_id TEXT COLLATE "C" NOT NULL,
    mark TEXT COLLATE "C" NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    old_rating DOUBLE PRECISION NOT NULL,
    new_rating DOUBLE PRECISION NOT NULL,
    new_deviation DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (room_id, mark)
);

CREATE INDEX rating_changes_by_player ON rating_changes (player_id);

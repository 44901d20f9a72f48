-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

ALTER TABLE erasures ADD COLUMN by_operator BOOLEAN NOT NULL DEFAULT FALSE;

CREATE INDEX searches_by_room ON searches (room_id);

DROP TABLE tickets;

CREATE TABLE tickets (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    request_id BYTEA NOT NULL,
    pool BYTEA NOT NULL,
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    start_time BIGINT NOT NULL,
    keeper BIGINT NOT NULL
);

CREATE INDEX tickets_by_pool ON tickets (pool);
CREATE INDEX tickets_by_keeper ON tickets (keeper);

CREATE TABLE keepers (
    id BIGINT PRIMARY KEY,
    expire_time BIGINT NOT NULL
);

CREATE TABLE closed_tickets (
    keeper BIGINT NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (keeper, player_id)
);

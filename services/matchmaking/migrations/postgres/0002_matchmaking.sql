-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

ALTER TABLE erasures ADD COLUMN by_operator BOOLEAN NOT NULL DEFAULT FALSE;

CREATE INDEX searches_by_room ON searches (room_id);
CREATE INDEX searches_by_time ON searches (player_id, pair_time);

DROP TABLE tickets;

CREATE TABLE tickets (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    request_id BYTEA NOT NULL,
    pool BYTEA NOT NULL,
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    x_share DOUBLE PRECISION NOT NULL,
    avoids TEXT NOT NULL,
    start_time BIGINT NOT NULL,
    worker BIGINT NOT NULL
);

CREATE INDEX tickets_by_pool ON tickets (pool);
CREATE INDEX tickets_by_worker ON tickets (worker);

CREATE TABLE workers (
    id BIGINT PRIMARY KEY,
    expire_time BIGINT NOT NULL
);

CREATE TABLE closed_tickets (
    worker BIGINT NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (worker, player_id)
);

ALTER TABLE ratings ADD COLUMN established BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN ranked BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN games_as_x BIGINT NOT NULL DEFAULT 0;
ALTER TABLE rating_changes ADD COLUMN established BIGINT NOT NULL DEFAULT 0;

DROP INDEX leaderboards;

UPDATE ratings SET games_as_x = games / 2, established = CASE WHEN deviation < 110 OR (
    EXISTS (SELECT 1 FROM rating_changes AS past WHERE past.player_id = ratings.player_id AND new_deviation < 110)
    AND NOT EXISTS (SELECT 1 FROM ratings AS other WHERE other.player_id = ratings.player_id AND other.board <> ratings.board)
) THEN 1 ELSE 0 END;

UPDATE ratings SET ranked = 1
WHERE established = 1 AND count_time > (extract(epoch FROM now())::bigint - 90 * 24 * 3600) * 1000000;

CREATE INDEX leaderboards ON ratings (board, ranked, rating, player_id);
CREATE INDEX ranked_by_count_time ON ratings (count_time) WHERE ranked = 1;

CREATE TABLE rank_counts (
    board TEXT COLLATE "C" NOT NULL,
    level BIGINT NOT NULL,
    bucket BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, level, bucket)
) WITH (fillfactor = 70);

INSERT INTO rank_counts (board, level, bucket, players)
SELECT board, 0, floor(greatest(rating, 0) * 16)::bigint AS bucket, count(*) FROM ratings WHERE ranked = 1 GROUP BY board, bucket;

INSERT INTO rank_counts (board, level, bucket, players)
SELECT board, 1, bucket / 256, sum(players) FROM rank_counts GROUP BY board, bucket / 256;

ALTER TABLE device_codes ADD COLUMN used BIGINT NOT NULL DEFAULT 0;

ALTER TABLE players ADD COLUMN external_id TEXT COLLATE "C";
ALTER TABLE players ADD COLUMN name_locked BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN removed_names TEXT COLLATE "C";
ALTER TABLE players ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN suspended_until BIGINT;
ALTER TABLE players ADD COLUMN suspension_reason TEXT COLLATE "C";
ALTER TABLE players ADD COLUMN sign_out_digest BYTEA;
ALTER TABLE players ADD COLUMN sign_out_time BIGINT;

CREATE UNIQUE INDEX players_by_external_id ON players (external_id) WHERE external_id IS NOT NULL;
CREATE INDEX suspended_players ON players (suspended_until) WHERE suspended_until IS NOT NULL;

CREATE TABLE revocations (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    number BIGINT NOT NULL UNIQUE,
    generation BIGINT NOT NULL,
    suspended_until BIGINT NOT NULL,
    external_digest BYTEA,
    prunable BIGINT NOT NULL DEFAULT 0,
    ends_pushes BIGINT NOT NULL
);

CREATE INDEX deletions_by_digest ON revocations (external_digest) WHERE external_digest IS NOT NULL;
CREATE INDEX prunable_deletions ON revocations (prunable, number) WHERE prunable = 1;
CREATE INDEX pushes_to_end ON revocations (ends_pushes, number) WHERE ends_pushes = 1;

ALTER TABLE erasures ADD COLUMN posted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE erasures ADD COLUMN external_id TEXT COLLATE "C";

CREATE TABLE renames (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    name TEXT COLLATE "C" NOT NULL,
    name_locked BIGINT NOT NULL,
    rename_time BIGINT NOT NULL,
    due_time BIGINT NOT NULL
);

CREATE INDEX renames_by_due_time ON renames (due_time);

CREATE TABLE actions (
    number BIGINT PRIMARY KEY,
    action_time BIGINT NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    kind BIGINT NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    player_name TEXT COLLATE "C" NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    new_name TEXT COLLATE "C" NOT NULL,
    name_locked BIGINT NOT NULL,
    reason TEXT COLLATE "C" NOT NULL,
    end_time BIGINT,
    winner BIGINT NOT NULL,
    game_number BIGINT NOT NULL,
    x_player_id TEXT COLLATE "C",
    o_player_id TEXT COLLATE "C"
);

CREATE INDEX actions_by_player ON actions (player_id, number);
CREATE INDEX actions_by_x ON actions (x_player_id) WHERE x_player_id IS NOT NULL;
CREATE INDEX actions_by_o ON actions (o_player_id) WHERE o_player_id IS NOT NULL;
CREATE UNIQUE INDEX actions_by_room ON actions (room_id, kind, game_number) WHERE room_id <> '';

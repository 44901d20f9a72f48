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

-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The secret with the lowest position is the one that signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- True if an operator deleted the player, and false if they deleted themselves.
ALTER TABLE erasures ADD COLUMN by_operator INTEGER NOT NULL DEFAULT FALSE;

CREATE INDEX searches_by_room ON searches (room_id);
CREATE INDEX searches_by_time ON searches (player_id, pair_time);

-- A ticket lasts only while its stream is open, so none outlives the stop for an upgrade.
DROP TABLE tickets;

-- The queue for quick matches.
CREATE TABLE tickets (
    player_id TEXT PRIMARY KEY,
    request_id BLOB NOT NULL,
    -- Tickets pair only if this is equal: a FindMatchRequest with only `rules`, `rated` and `pool`.
    pool BLOB NOT NULL,
    -- `name` and `character_id` are each empty if the request left them out.
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating REAL NOT NULL,
    -- The share of the player's rated games on this board in which they were X.
    x_share REAL NOT NULL,
    -- Space-separated ids of the players not to be paired with again straight away.
    avoids TEXT NOT NULL,
    start_time INTEGER NOT NULL,
    -- The replica that holds the player's stream: see `workers`.
    worker INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX tickets_by_pool ON tickets (pool);
CREATE INDEX tickets_by_worker ON tickets (worker);

-- A lease for each replica that holds tickets. Its tickets expire unless it renews the lease.
CREATE TABLE workers (
    id INTEGER PRIMARY KEY,
    expire_time INTEGER NOT NULL
) STRICT;

-- Tickets that were paired or replaced, kept until the replica with their stream has read this.
CREATE TABLE closed_tickets (
    worker INTEGER NOT NULL,
    player_id TEXT NOT NULL,
    PRIMARY KEY (worker, player_id)
) STRICT, WITHOUT ROWID;

-- 1 once the deviation has been below 110. A rating is provisional until then.
ALTER TABLE ratings ADD COLUMN established INTEGER NOT NULL DEFAULT 0;
-- 1 while the rating is established, has a game in the last 90 days, and is in `rank_counts`.
ALTER TABLE ratings ADD COLUMN ranked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN games_as_x INTEGER NOT NULL DEFAULT 0;
-- `ratings.established` after the game. 0 in rows from 0.1.0, where the deviation decides.
ALTER TABLE rating_changes ADD COLUMN established INTEGER NOT NULL DEFAULT 0;

DROP INDEX leaderboards;

-- 0.1.0 did not store which board a change was on. So the games as X are taken to be half, and
-- an earlier low deviation counts only for a player who has a single rating.
UPDATE ratings SET games_as_x = games / 2, established = CASE WHEN deviation < 110 OR (
    EXISTS (SELECT 1 FROM rating_changes AS past WHERE past.player_id = ratings.player_id AND new_deviation < 110)
    AND NOT EXISTS (SELECT 1 FROM ratings AS other WHERE other.player_id = ratings.player_id AND other.board <> ratings.board)
) THEN 1 ELSE 0 END;

UPDATE ratings SET ranked = 1
WHERE established = 1 AND count_time > (unixepoch() - 90 * 24 * 3600) * 1000000;

CREATE INDEX leaderboards ON ratings (board, ranked, rating, player_id);
CREATE INDEX ranked_by_count_time ON ratings (count_time) WHERE ranked = 1;

-- How many ranked players have a rating in each range, so that a rank is a short sum. At level 0 a
-- bucket is a sixteenth of a point wide, and at level 1 it is 256 of those.
CREATE TABLE rank_counts (
    board TEXT NOT NULL,
    level INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (board, level, bucket)
) STRICT, WITHOUT ROWID;

INSERT INTO rank_counts (board, level, bucket, players)
SELECT board, 0, CAST(max(rating, 0) * 16 AS INTEGER) AS bucket, count(*) FROM ratings WHERE ranked = 1 GROUP BY board, bucket;

INSERT INTO rank_counts (board, level, bucket, players)
SELECT board, 1, bucket / 256, sum(players) FROM rank_counts GROUP BY board, bucket / 256;

-- 1 once the code has been redeemed. Its digest then covers the request id too, so only a retry matches.
ALTER TABLE device_codes ADD COLUMN used INTEGER NOT NULL DEFAULT 0;

-- The player's id in the operator's own backend.
ALTER TABLE players ADD COLUMN external_id TEXT;
ALTER TABLE players ADD COLUMN name_locked INTEGER NOT NULL DEFAULT 0;
-- The names that moderators have replaced and locked, folded, one to a line.
ALTER TABLE players ADD COLUMN removed_names TEXT;
-- Tokens of an earlier generation have been revoked.
ALTER TABLE players ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;
-- NULL again a moment after it has passed, when their ranks have been restored.
ALTER TABLE players ADD COLUMN suspended_until INTEGER;
ALTER TABLE players ADD COLUMN suspension_reason TEXT;
-- The SHA-256 of the token's generation and request id with which they last signed out, and when.
ALTER TABLE players ADD COLUMN sign_out_digest BLOB;
ALTER TABLE players ADD COLUMN sign_out_time INTEGER;

CREATE UNIQUE INDEX players_by_external_id ON players (external_id) WHERE external_id IS NOT NULL;
CREATE INDEX suspended_players ON players (suspended_until) WHERE suspended_until IS NOT NULL;

-- The list that gateways follow: a row for each player who has been revoked, suspended or deleted.
CREATE TABLE revocations (
    player_id TEXT PRIMARY KEY,
    -- Each change takes the next number.
    number INTEGER NOT NULL UNIQUE,
    -- 4294967295 for a deleted player.
    generation INTEGER NOT NULL,
    suspended_until INTEGER NOT NULL,
    -- A keyed digest of a deleted player's external id, by which a repeat of the deletion is known.
    external_digest BLOB,
    -- 1 for a guest who deleted themselves. Anyone can add such rows, so only the latest are kept.
    prunable INTEGER NOT NULL DEFAULT 0,
    -- 1 until the notifier has ended the subscriptions of the refused tokens.
    ends_pushes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX deletions_by_digest ON revocations (external_digest) WHERE external_digest IS NOT NULL;
CREATE INDEX prunable_deletions ON revocations (prunable, number) WHERE prunable = 1;
CREATE INDEX pushes_to_end ON revocations (ends_pushes, number) WHERE ends_pushes = 1;

-- 1 once `player.deleted` has been queued for the webhook. The external id is kept until then.
ALTER TABLE erasures ADD COLUMN posted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE erasures ADD COLUMN external_id TEXT;

-- New names, until rooms has put them in the player's seats.
CREATE TABLE renames (
    player_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    name_locked INTEGER NOT NULL,
    rename_time INTEGER NOT NULL,
    due_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX renames_by_due_time ON renames (due_time);

-- The columns are the fields of noughts.v1.ModerationAction.
CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    action_time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    kind INTEGER NOT NULL,
    player_id TEXT NOT NULL,
    player_name TEXT NOT NULL,
    room_id TEXT NOT NULL,
    new_name TEXT NOT NULL,
    name_locked INTEGER NOT NULL,
    reason TEXT NOT NULL,
    end_time INTEGER,
    winner INTEGER NOT NULL,
    game_number INTEGER NOT NULL,
    -- Who sat in the room, so that the action is listed for them.
    x_player_id TEXT,
    o_player_id TEXT
) STRICT;

CREATE INDEX actions_by_player ON actions (player_id, number);
CREATE INDEX actions_by_x ON actions (x_player_id) WHERE x_player_id IS NOT NULL;
CREATE INDEX actions_by_o ON actions (o_player_id) WHERE o_player_id IS NOT NULL;
CREATE UNIQUE INDEX actions_by_room ON actions (room_id, kind, game_number) WHERE room_id <> '';

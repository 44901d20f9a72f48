-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The lowest is that of the secret which signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- An operator deleted the player, rather than they themselves.
ALTER TABLE erasures ADD COLUMN by_operator INTEGER NOT NULL DEFAULT FALSE;

CREATE INDEX searches_by_room ON searches (room_id);

-- A ticket lasts only while its stream is open, so none outlives the stop for an upgrade.
DROP TABLE tickets;

-- The queue for quick matches.
CREATE TABLE tickets (
    player_id TEXT PRIMARY KEY,
    request_id BLOB NOT NULL,
    -- Equal for those who may be paired: a FindMatchRequest with only `rules`, `rated` and `pool`.
    pool BLOB NOT NULL,
    -- Each is empty if it was left out.
    name TEXT NOT NULL,
    character_id TEXT NOT NULL,
    rating REAL NOT NULL,
    start_time INTEGER NOT NULL,
    -- The replica that has the player's stream.
    keeper INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX tickets_by_pool ON tickets (pool);
CREATE INDEX tickets_by_keeper ON tickets (keeper);

-- The replicas that have tickets. Each renews its own row, and its tickets expire with that.
CREATE TABLE keepers (
    id INTEGER PRIMARY KEY,
    expire_time INTEGER NOT NULL
) STRICT;

-- Tickets that were paired or replaced, until the replica that has their stream has looked.
CREATE TABLE closed_tickets (
    keeper INTEGER NOT NULL,
    player_id TEXT NOT NULL,
    PRIMARY KEY (keeper, player_id)
) STRICT, WITHOUT ROWID;

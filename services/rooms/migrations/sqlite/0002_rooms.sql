-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The lowest is that of the secret which signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The stretches in which players could move. Between each two is an outage.
CREATE TABLE uptime (
    number INTEGER PRIMARY KEY,
    -- When the outage before it began. NULL for the first, whose times are those of 0.1.0's last write
    -- if there was one: the first start reads that from the rooms' states, as SQL cannot.
    outage_time INTEGER,
    start_time INTEGER NOT NULL,
    -- Its latest heartbeat, by the clock of rooms and by the database's own.
    alive_time INTEGER NOT NULL,
    database_time INTEGER NOT NULL
) STRICT;

-- With replicas, when one of them last had a stream of the side to move in a live match.
ALTER TABLE rooms ADD COLUMN seen_time INTEGER;

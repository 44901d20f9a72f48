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

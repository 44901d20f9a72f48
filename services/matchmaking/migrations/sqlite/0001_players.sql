-- Times are microseconds since 1970. No token is stored: one is checked by its signature.

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    -- NULL until the player gives one.
    name TEXT,
    create_time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

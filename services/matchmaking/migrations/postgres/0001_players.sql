-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE players (
    id TEXT COLLATE "C" PRIMARY KEY,
    name TEXT,
    create_time BIGINT NOT NULL
);

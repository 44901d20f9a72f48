-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

CREATE TABLE uptime (
    number BIGINT PRIMARY KEY,
    outage_time BIGINT,
    start_time BIGINT NOT NULL,
    alive_time BIGINT NOT NULL,
    database_time BIGINT NOT NULL
) WITH (fillfactor = 50);

ALTER TABLE rooms ADD COLUMN seen_time BIGINT;

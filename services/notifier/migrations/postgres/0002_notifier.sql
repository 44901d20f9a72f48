-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

ALTER TABLE subscriptions ADD COLUMN language TEXT COLLATE "C" NOT NULL DEFAULT 'en';

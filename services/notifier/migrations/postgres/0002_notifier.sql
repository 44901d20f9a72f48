-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE secrets (
    fingerprint TEXT COLLATE "C" PRIMARY KEY,
    position BIGINT NOT NULL
);

ALTER TABLE subscriptions ADD COLUMN language TEXT COLLATE "C" NOT NULL DEFAULT 'en';
ALTER TABLE subscriptions ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;

ALTER TABLE deliveries ADD COLUMN x_player_id TEXT COLLATE "C";
ALTER TABLE deliveries ADD COLUMN o_player_id TEXT COLLATE "C";

CREATE INDEX deliveries_by_x ON deliveries (x_player_id) WHERE x_player_id IS NOT NULL;
CREATE INDEX deliveries_by_o ON deliveries (o_player_id) WHERE o_player_id IS NOT NULL;

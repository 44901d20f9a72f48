-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The secret with the lowest position is the one that signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The language of the latest Subscribe call, such as pt-BR.
ALTER TABLE subscriptions ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
-- The generation of that call's token.
ALTER TABLE subscriptions ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;

-- A delivery of a noughts.internal.v1.Post has '' as its `player_id`. If it is a result, these are its
-- players, so that a deletion can find their names.
ALTER TABLE deliveries ADD COLUMN x_player_id TEXT;
ALTER TABLE deliveries ADD COLUMN o_player_id TEXT;

CREATE INDEX deliveries_by_x ON deliveries (x_player_id) WHERE x_player_id IS NOT NULL;
CREATE INDEX deliveries_by_o ON deliveries (o_player_id) WHERE o_player_id IS NOT NULL;

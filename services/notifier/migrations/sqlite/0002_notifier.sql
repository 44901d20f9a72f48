-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The secret with the lowest position is the one that signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- That of the call which last subscribed, such as pt-BR.
ALTER TABLE subscriptions ADD COLUMN language TEXT NOT NULL DEFAULT 'en';

-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY,
    -- The lowest is that of the secret which signs.
    position INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Fingerprints of the secrets that this database is served with.
CREATE TABLE secrets (
    fingerprint TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

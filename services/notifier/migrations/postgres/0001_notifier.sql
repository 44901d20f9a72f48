-- The same tables as in SQLite, where the columns are explained.

CREATE TABLE push_key (
    id BIGINT PRIMARY KEY,
    secret BYTEA NOT NULL
);

CREATE TABLE subscriptions (
    endpoint TEXT COLLATE "C" PRIMARY KEY,
    player_id TEXT COLLATE "C" NOT NULL,
    receiver TEXT COLLATE "C" NOT NULL,
    p256dh BYTEA NOT NULL,
    auth BYTEA NOT NULL,
    subscribe_time BIGINT NOT NULL
);

CREATE INDEX subscriptions_by_player ON subscriptions (player_id, subscribe_time);

CREATE TABLE deliveries (
    notice_id TEXT COLLATE "C" NOT NULL,
    endpoint TEXT COLLATE "C" NOT NULL,
    receiver TEXT COLLATE "C" NOT NULL,
    player_id TEXT COLLATE "C" NOT NULL,
    notice BYTEA NOT NULL,
    ready_time BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    due_time BIGINT NOT NULL,
    PRIMARY KEY (notice_id, endpoint)
);

CREATE INDEX deliveries_by_receiver ON deliveries (receiver, due_time);
CREATE INDEX deliveries_by_player ON deliveries (player_id);

CREATE TABLE forgotten (
    player_id TEXT COLLATE "C" PRIMARY KEY,
    forget_time BIGINT NOT NULL
);

CREATE INDEX forgotten_by_time ON forgotten (forget_time);

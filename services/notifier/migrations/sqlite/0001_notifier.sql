-- Times are microseconds since 1970.

-- The one VAPID key. Every subscription is bound to it.
CREATE TABLE push_key (
    id INTEGER PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT;

CREATE TABLE subscriptions (
    endpoint TEXT PRIMARY KEY,
    player_id TEXT NOT NULL,
    -- The endpoint's origin.
    receiver TEXT NOT NULL,
    p256dh BLOB NOT NULL,
    auth BLOB NOT NULL,
    subscribe_time INTEGER NOT NULL
) STRICT;

CREATE INDEX subscriptions_by_player ON subscriptions (player_id, subscribe_time);

-- A notice for the webhook or for one subscription, until it is sent or dropped.
CREATE TABLE deliveries (
    notice_id TEXT NOT NULL,
    -- Both are empty for the webhook.
    endpoint TEXT NOT NULL,
    receiver TEXT NOT NULL,
    player_id TEXT NOT NULL,
    -- A noughts.internal.v1.Notice.
    notice BLOB NOT NULL,
    -- Since when it could have been sent. It is put off while its player has the room open.
    ready_time INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    -- When to try next.
    due_time INTEGER NOT NULL,
    PRIMARY KEY (notice_id, endpoint)
) STRICT;

-- A queue for each receiver, so that one's backlog is never read on the way to another's.
CREATE INDEX deliveries_by_receiver ON deliveries (receiver, due_time);
CREATE INDEX deliveries_by_player ON deliveries (player_id);

-- Players who were deleted lately, and whose other devices must not subscribe them again.
CREATE TABLE forgotten (
    player_id TEXT PRIMARY KEY,
    forget_time INTEGER NOT NULL
) STRICT;

CREATE INDEX forgotten_by_time ON forgotten (forget_time);

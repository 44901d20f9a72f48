-- Times are microseconds since 1970. Blobs are messages of noughts.stored.v1.

-- A move rewrites one row of this table, and touches an index only if one of its times changes.
CREATE TABLE rooms (
    -- Ids are random. Keyed in order of creation, the rooms in play share pages.
    serial INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    version INTEGER NOT NULL,
    -- The lowest format that can hold `state`.
    format INTEGER NOT NULL,
    -- When to look for work owed: the computer's move, a clock's end or the idle close. It may be
    -- early, since a move that puts off the close leaves it alone. NULL once the room is closed.
    due_time INTEGER,
    -- When the notifier should next look at it, and the latest due time of the notices that it has taken.
    notice_time INTEGER,
    told_time INTEGER NOT NULL DEFAULT 0,
    state BLOB NOT NULL
) STRICT;

CREATE INDEX rooms_by_due_time ON rooms (due_time) WHERE due_time IS NOT NULL;
CREATE INDEX rooms_by_notice_time ON rooms (notice_time) WHERE notice_time IS NOT NULL;

-- Events that have been moved out of their room's state, a run to a row.
CREATE TABLE event_pages (
    room_id TEXT NOT NULL,
    last_version INTEGER NOT NULL,
    events BLOB NOT NULL,
    PRIMARY KEY (room_id, last_version)
) STRICT;

-- Each room's games before its latest.
CREATE TABLE games (
    room_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    game BLOB NOT NULL,
    PRIMARY KEY (room_id, number)
) STRICT;

-- Each player's rooms.
CREATE TABLE seats (
    player_id TEXT NOT NULL,
    room_create_time INTEGER NOT NULL,
    room_id TEXT NOT NULL,
    open INTEGER NOT NULL,
    PRIMARY KEY (player_id, room_create_time, room_id)
) STRICT, WITHOUT ROWID;

-- For operators, who list all rooms.
CREATE INDEX seats_by_time ON seats (room_create_time, room_id);

CREATE INDEX open_seats ON seats (player_id, open, room_create_time, room_id) WHERE open = TRUE;

-- The room that each `request_id` made.
CREATE TABLE requests (
    player_id TEXT NOT NULL,
    request_id BLOB NOT NULL,
    room_id TEXT NOT NULL,
    PRIMARY KEY (player_id, request_id)
) STRICT, WITHOUT ROWID;

-- The results of rated games, until matchmaking has counted them.
CREATE TABLE outbox (
    room_id TEXT PRIMARY KEY,
    end_time INTEGER NOT NULL,
    result BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX outbox_by_time ON outbox (end_time, room_id);

-- The same tables as in SQLite, where the columns are explained.

-- Half of each page is left free, so that a move's new row goes beside the old one and no index
-- changes.
CREATE TABLE rooms (
    id TEXT COLLATE "C" PRIMARY KEY,
    version BIGINT NOT NULL,
    format BIGINT NOT NULL,
    due_time BIGINT,
    notice_time BIGINT,
    told_time BIGINT NOT NULL DEFAULT 0,
    state BYTEA NOT NULL
) WITH (fillfactor = 50);

CREATE INDEX rooms_by_due_time ON rooms (due_time) WHERE due_time IS NOT NULL;
CREATE INDEX rooms_by_notice_time ON rooms (notice_time) WHERE notice_time IS NOT NULL;

CREATE TABLE event_pages (
    room_id TEXT COLLATE "C" NOT NULL,
    last_version BIGINT NOT NULL,
    events BYTEA NOT NULL,
    PRIMARY KEY (room_id, last_version)
);

CREATE TABLE games (
    room_id TEXT COLLATE "C" NOT NULL,
    number BIGINT NOT NULL,
    game BYTEA NOT NULL,
    PRIMARY KEY (room_id, number)
);

CREATE TABLE seats (
    player_id TEXT COLLATE "C" NOT NULL,
    room_create_time BIGINT NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    open BOOLEAN NOT NULL,
    PRIMARY KEY (player_id, room_create_time, room_id)
);

-- For operators, who list all rooms.
CREATE INDEX seats_by_time ON seats (room_create_time, room_id);

CREATE INDEX open_seats ON seats (player_id, room_create_time, room_id) WHERE open;

CREATE TABLE requests (
    player_id TEXT COLLATE "C" NOT NULL,
    request_id BYTEA NOT NULL,
    room_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (player_id, request_id)
);

CREATE TABLE outbox (
    room_id TEXT COLLATE "C" PRIMARY KEY,
    end_time BIGINT NOT NULL,
    result BYTEA NOT NULL
);

CREATE INDEX outbox_by_time ON outbox (end_time, room_id);

-- Stores a batch of writes, given as one array for each column. It returns the rooms that it stored,
-- and passes over any that another replica has changed meanwhile.
WITH batch AS (
    SELECT * FROM unnest(
        $1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bytea[],
        $7::bigint[], $8::bigint[], $9::bigint[],
        $10::bigint[], $11::bytea[], $12::bigint[], $13::bytea[],
        $14::text[], $15::text[], $16::text[], $17::text[], $18::text[], $19::bytea[],
        $20::bigint[], $21::text[], $22::bigint[], $23::text[], $24::text[], $25::bigint[], $26::bigint[],
        $27::bigint[], $28::text[], $29::bigint[], $30::bigint[], $31::bytea[]
    ) AS batch (
        id, create_time, expected_version, version, format, state,
        keeps_times, due_time, notice_time,
        page_version, page, game_number, game,
        seated_x, seated_o, closed_x, closed_o, requester, request_id,
        end_time, ended_room, ended_game, x_id, o_id, x_outcome, o_outcome,
        mode, board, rated, in_feed, trace_parent
    )
),
-- Locked in one order, so that two replicas' batches cannot deadlock.
matched AS (
    SELECT batch.* FROM (SELECT * FROM batch ORDER BY id COLLATE "C") AS batch,
    LATERAL (
        SELECT FROM rooms WHERE rooms.id = batch.id AND rooms.version = batch.expected_version
        FOR NO KEY UPDATE
    ) AS locked
),
updated AS (
    UPDATE rooms SET
        version = matched.version,
        format = matched.format,
        state = matched.state,
        due_time = CASE WHEN keeps_times = 1 THEN rooms.due_time ELSE matched.due_time END,
        notice_time = CASE WHEN keeps_times = 1 THEN rooms.notice_time ELSE matched.notice_time END
    FROM matched WHERE rooms.id = matched.id
),
created AS (
    INSERT INTO rooms (id, version, format, due_time, notice_time, state)
    SELECT id, version, format, due_time, notice_time, state FROM batch WHERE expected_version IS NULL
),
stored AS (
    SELECT * FROM matched UNION ALL SELECT * FROM batch WHERE expected_version IS NULL
),
paged AS (
    INSERT INTO event_pages (room_id, last_version, events)
    SELECT id, page_version, page FROM stored WHERE page IS NOT NULL
),
replaced AS (
    INSERT INTO games (room_id, number, game)
    SELECT id, game_number, game FROM stored WHERE game IS NOT NULL
),
seated AS (
    INSERT INTO seats (player_id, room_create_time, room_id, open)
    SELECT player, create_time, id, TRUE
    FROM stored, unnest(ARRAY[seated_x, seated_o]) AS player WHERE player IS NOT NULL
),
posted AS (
    INSERT INTO new_results
    SELECT end_time, ended_room, ended_game, x_id, o_id, x_outcome, o_outcome, mode, board, rated, in_feed, trace_parent
    FROM stored WHERE end_time IS NOT NULL
),
requested AS (
    INSERT INTO requests (player_id, request_id, room_id)
    SELECT requester, request_id, id FROM stored WHERE request_id IS NOT NULL
),
closed AS (
    UPDATE seats SET open = FALSE FROM stored
    WHERE closed_x IS NOT NULL AND player_id = ANY (ARRAY[closed_x, closed_o])
        AND room_create_time = create_time AND room_id = id
)
SELECT id FROM stored

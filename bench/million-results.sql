-- A million copies of the one finished match that is stored, for either database. Its X gets one in a
-- hundred of them, and a thousand other players share the rest.

CREATE TEMPORARY TABLE copies AS
WITH RECURSIVE numbers (n) AS (
    SELECT CAST(2 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000
)
SELECT n, '10' || (1000000000 + n * 7919 % 1000003) AS room, end_time + n AS time, opponent_id, mode, board,
    CASE WHEN n % 100 = 0 THEN player_id ELSE '100000' || (1000000000 + n % 1009) END AS player
FROM numbers CROSS JOIN player_results WHERE outcome = 1;

INSERT INTO rooms (id, version, format, state) SELECT room, version, format, state FROM rooms CROSS JOIN copies;
INSERT INTO results SELECT n, time, time, room, 1, 0, 1, NULL FROM copies;
INSERT INTO player_results SELECT player, time, room, 1, n, 0, opponent_id, mode, board, 1 + n % 3 FROM copies;
UPDATE feed_cursors SET number = 1000000 WHERE name = 'end';

DELETE FROM player_totals;
INSERT INTO player_totals
SELECT player_id, board, mode, outcome, count(*) FROM player_results GROUP BY player_id, board, mode, outcome;

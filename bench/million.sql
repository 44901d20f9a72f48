-- A million players with a rating on the classic board, for either database.

INSERT INTO players (id, name, create_time, seen_time)
WITH RECURSIVE numbers (n) AS (
    SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000
)
SELECT '100000' || (1000000000 + n * 7919 % 1000003), 'Player ' || n, n, n FROM numbers;

INSERT INTO ratings (player_id, board, rating, deviation, volatility, games, count_time)
SELECT id, '3x3/3', 500 + create_time * 104729 % 2000003 / 1000.0, 60, 0.09, 40, 0 FROM players;

-- A million more players, for either database. Everyone gets a rank on the classic board, on a bell
-- curve about 1500, and those who were there before stand at its peak.

INSERT INTO players (id, name, create_time, seen_time)
WITH RECURSIVE numbers (n) AS (
    SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < 1000000
)
SELECT '100000' || (1000000000 + n * 7919 % 1000003), 'Player ' || n, n, n FROM numbers;

CREATE TEMPORARY TABLE points AS
SELECT id, CASE WHEN name IS NULL THEN 1500001 ELSE 900000 + create_time * 104729 % 400009
    + create_time * create_time % 400031 + create_time * 15485863 % 400033 END AS thousandths
FROM players;

INSERT INTO ratings (player_id, board, rating, deviation, volatility, games, count_time, established, ranked)
SELECT id, '3x3/3', thousandths / 1000.0, 60, 0.09, 40, 4000000000000000, 1, 1 FROM points;

INSERT INTO rank_counts (board, level, bucket, players)
SELECT '3x3/3', 0, thousandths * 16 / 1000 AS bucket, count(*) FROM points GROUP BY bucket;

INSERT INTO rank_counts (board, level, bucket, players)
SELECT board, 1, bucket / 256, sum(players) FROM rank_counts GROUP BY board, bucket / 256;

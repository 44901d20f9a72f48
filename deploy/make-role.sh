#!/bin/sh
# Makes the role that the services log in to PostgreSQL with. It owns their schemas, and nothing else.
set -eu

PGPASSWORD=$(cat /run/postgres-secret/password)
SERVICE_PASSWORD=$(cat /run/postgres-secret/service-password)
export PGPASSWORD SERVICE_PASSWORD

psql --no-psqlrc --quiet --single-transaction --set=ON_ERROR_STOP=1 --file=- \
  postgres://noughts@postgres:5432/noughts <<'SQL'
\getenv password SERVICE_PASSWORD
SET client_min_messages = warning;

SELECT 'CREATE ROLE noughts_service LOGIN'
WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'noughts_service') \gexec
ALTER ROLE noughts_service PASSWORD :'password';

SELECT format('CREATE SCHEMA IF NOT EXISTS %1$I; ALTER SCHEMA %1$I OWNER TO noughts_service', name)
FROM unnest(ARRAY['noughts_rooms', 'noughts_matchmaking', 'noughts_notifier']) AS name \gexec

-- Tables that the superuser made, as 0.1.0 or a restore does.
SELECT format('ALTER TABLE %I.%I OWNER TO noughts_service', schemaname, tablename)
FROM pg_tables WHERE schemaname LIKE 'noughts\_%' AND tableowner <> 'noughts_service' \gexec
SQL

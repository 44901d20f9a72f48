#!/bin/sh
# Makes a deployment's secrets on its first start, and leaves them alone after that.
set -eu

# keep FILE TEXT: the file appears whole or not at all.
keep() {
  [ -s "$1" ] && return
  printf '%s\n' "$2" >"$1.new"
  # The volume keeps others out, and the containers that mount it run as different users.
  chmod 444 "$1.new"
  sync "$1.new"
  mv "$1.new" "$1"
}
random() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }

keep /run/postgres-secret/password "$(random)"
keep /run/noughts-secrets/noughts.toml "secret = '$(random)'
database-url = 'postgres://noughts:$(cat /run/postgres-secret/password)@postgres:5432/noughts'"

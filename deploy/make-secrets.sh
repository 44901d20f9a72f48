#!/bin/sh
# Makes a deployment's secrets on its first start, and leaves them alone after that.
set -eu

# Everything waits for this script, so it is also where a start can be stopped.
if [ -n "${PUBLISH_AT:-}" ] && [ -z "${NOUGHTS_PUBLIC_URL:-}" ]; then
  echo "PUBLISH_AT is set, so links need NOUGHTS_PUBLIC_URL: the address that players open" >&2
  exit 1
fi

# write FILE TEXT: the file appears whole or not at all.
write() {
  printf '%s\n' "$2" >"$1.new"
  # The volume keeps others out, and the containers that mount it run as different users.
  chmod 444 "$1.new"
  sync "$1.new"
  mv -f "$1.new" "$1"
}
keep() { [ -s "$1" ] || write "$1" "$2"; }
random() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }

# The superuser's password, which no service is given.
keep /run/postgres-secret/password "$(random)"
keep /run/postgres-secret/service-password "$(random)"
keep /run/nats-secret/password "$(random)"
nats_password=$(cat /run/nats-secret/password)
keep /run/nats-secret/nats.conf "authorization { user: noughts, password: \"$nats_password\" }"

config=/run/noughts-secrets/noughts.toml
keep $config "secret = '$(random)'"
# This also moves a deployment that 0.1.0 made off the superuser. The network is Compose's own.
grep -q '^nats *=' $config || write $config "$(grep -v '^database-url *=' $config)
database-url = 'postgres://noughts_service:$(cat /run/postgres-secret/service-password)@postgres:5432/noughts?sslmode=disable'
nats = 'nats://noughts:$nats_password@nats:4222?tls=off'"

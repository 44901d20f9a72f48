#!/usr/bin/env bash
# A whole game against the computer, with only curl and jq.
# Usage: play.sh [SERVER]
set -euo pipefail
server=${1:-http://127.0.0.1:8080}
token=

# call SERVICE/METHOD JSON. Every request below is safe to repeat, so curl may retry it.
call() {
  local reply
  # To a file, so that a retry replaces the failed attempt's reply.
  reply=$(mktemp)
  if curl --silent --show-error --fail-with-body --retry 5 --retry-connrefused --output "$reply" \
    --header 'content-type: application/json' ${token:+--header "authorization: Bearer $token"} \
    --data "$2" "${server%/}/noughts.v1.$1"; then
    cat "$reply" && rm "$reply"
  else
    jq -r '"\(.details[0].debug.reason // .code): \(.message)"' "$reply" >&2
    rm "$reply" && return 1
  fi
}

token=$(call PlayerService/CreateGuest '{"name": "Curl"}' | jq -r .token)
reply=$(call MatchmakingService/StartComputerGame '{"opponentId": "nino", "requestId": "first"}')
room=$(jq '{roomId: .room.id}' <<<"$reply")

while [ "$(jq -r .room.status <<<"$reply")" = ROOM_STATUS_PLAYING ]; do
  if [ "$(jq -r .room.game.turn <<<"$reply")" = MARK_X ]; then
    # The first free square. The numbers say which turn the move is meant for.
    reply=$(call RoomService/MakeMove "$(jq '.room | {
      roomId: .id,
      move: {square: (.game.board | index("."))},
      gameNumber: .game.number,
      moveNumber: ((.game.moves | length) + 1)
    }' <<<"$reply")")
  else
    # A frontend would follow WatchRoom. A script can simply look again.
    sleep 0.1
    reply=$(call RoomService/GetRoom "$room")
  fi
done

call RoomService/CloseRoom "$room" | jq -r '.room |
  (.game.board | scan("...")),
  "Winner: \(.game.result.winner // "nobody")",
  "Replay: \(.url)"'

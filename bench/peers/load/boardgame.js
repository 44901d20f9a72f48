// Players of servers/boardgame.js. They send what the official client sends, but that client also
// runs each move ahead of the server, which would show it early and take CPU from the server.

import { io } from "socket.io-client";

import { View } from "./view.js";

/** @type {import("./main.js").Seat} */
export async function seat(url, spectators) {
  const { matchID } = await lobby(url, "create", { numPlayers: 2 });
  const table = [];
  const players = [];
  // Both join before either connects, since each step overwrites the match's list of players.
  for (const playerName of "XO") players.push(await lobby(url, `${matchID}/join`, { playerName }));
  for (const player of [...players, ...Array(spectators).fill({})]) {
    table.push(visitor(url, matchID, player));
  }
  return table;
}

/** @type {(url: string, path: string, request: object) => Promise<any>} */
async function lobby(url, path, request) {
  const response = await fetch(`${url}/games/tic-tac-toe/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  if (!response.ok) throw new Error(`boardgame.io refused ${path}: ${await response.text()}`);
  return response.json();
}

/**
 * @param {string} url
 * @param {string} matchID
 * @param {{ playerID?: string, playerCredentials?: string }} player Empty for a spectator.
 * @returns {import("./table.js").Visitor}
 */
function visitor(url, matchID, { playerID, playerCredentials: credentials }) {
  const view = new View();
  let stateID = 0;
  /** @param {any} state */
  const show = (state) => {
    stateID = state._stateID;
    view.show(state.G);
  };

  // By default it would begin with long polling, and share one connection among all players.
  const socket = io(`${url}/tic-tac-toe`, { transports: ["websocket"], forceNew: true });
  socket.on("sync", (_, { state }) => show(state));
  socket.on("update", (_, state) => show(state));
  for (const failure of ["connect_error", "disconnect"]) {
    socket.on(failure, (reason) => {
      throw new Error(`A connection to boardgame.io failed: ${reason}`);
    });
  }
  socket.emit("sync", matchID, playerID, credentials, 2);

  /** @type {(type: string, args: unknown[]) => void} */
  const send = (type, args) => {
    const action = { type: "MAKE_MOVE", payload: { type, args, playerID, credentials } };
    socket.emit("update", action, stateID, matchID, playerID);
  };
  return {
    view,
    move: (square) => send("move", [square]),
    offerRematch: () => send("offerRematch", []),
  };
}

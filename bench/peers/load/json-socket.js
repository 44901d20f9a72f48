// A WebSocket that sends JSON commands and waits for their answers, as a page would.

import { once } from "node:events";

import { WebSocket } from "ws";

/**
 * @param {string} url With `http` for its scheme.
 * @param {(message: any) => void} onNews Given each message that no command is waiting for.
 * @returns {Promise<(command: object) => Promise<any>>} Sends a command, and gives its first answer.
 */
export async function openSocket(url, onNews) {
  const socket = new WebSocket(url.replace(/^http/, "ws"));
  /** @type {Map<number, (answer: unknown) => void>} */
  const waiting = new Map();
  let lastId = 0;
  socket.on("message", (text) => {
    const message = JSON.parse(String(text));
    if (message.end?.code) throw new Error(`A command was refused: ${message.end.message}`);
    const id = Number(message.id);
    (waiting.get(id) ?? onNews)(message);
    waiting.delete(id);
  });
  socket.on("close", (code) => {
    throw new Error(`The server closed a connection, with code ${code}.`);
  });
  await once(socket, "open");
  return (command) => {
    socket.send(JSON.stringify({ id: ++lastId, ...command }));
    return new Promise((resolve) => waiting.set(lastId, resolve));
  };
}

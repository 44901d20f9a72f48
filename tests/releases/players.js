// Plays over plain JSON, so that no client of ours stands between a release and its data.

import { API_KEY } from "../web/players.js";
import { until } from "./waiting.js";

/** Stands for a player's id, in a call that is made with the API key. */
export const BACKEND = "backend";

export class Players {
  /** `tokens` maps each player's id to their token. */
  constructor(server, tokens = {}) {
    Object.assign(this, { server, tokens });
  }

  #tokenOf(player) {
    return player === BACKEND ? API_KEY : this.tokens[player];
  }

  call(player, method, request) {
    return this.server.call(method, request, this.#tokenOf(player));
  }

  /** Makes a read-only call, and gives its reply, a watch's first message, or a whole export. */
  async read({ player, method, request }) {
    if (!/Watch|Export/.test(method)) return [await this.call(player, method, request)];
    const replies = [];
    for await (const reply of this.server.stream(method, request, this.#tokenOf(player))) {
      replies.push(reply);
      if (/Watch/.test(method)) break;
    }
    return replies;
  }

  async guest(name) {
    const { player, token } = await this.server.call("PlayerService/CreateGuest", { name });
    this.tokens[player.id] = token;
    return player.id;
  }

  async lobby(player, method, request) {
    return (await this.call(player, `MatchmakingService/${method}`, request)).room;
  }

  async command(player, method, room, request) {
    const whole = { roomId: room.id, ...request };
    return (await this.call(player, `RoomService/${method}`, whole)).room;
  }

  async match(players, request) {
    const search = async (player) => {
      const method = "MatchmakingService/FindMatch";
      for await (const { room } of this.server.stream(method, request, this.#tokenOf(player))) {
        if (room) return room;
      }
    };
    return (await Promise.all(players.map(search)))[0];
  }

  /** Each move is a square, or a pair of from and to. */
  async play(room, ...moves) {
    for (const played of moves) {
      const [square, fromSquare] = [played].flat().reverse();
      room = await this.command(mover(room), "MakeMove", room, { move: { square, fromSquare } });
    }
    return room;
  }

  /** Polls the room until `isSo(room)` is true, and gives the room. */
  once(room, isSo) {
    return until(async () => {
      const latest = await this.command(BACKEND, "GetRoom", room);
      return isSo(latest) && latest;
    });
  }

  /** What the room's game did to X's rating and to O's. */
  ratingChanges(room) {
    return until(async () => {
      const request = { roomId: room.id };
      const changes = await this.call(BACKEND, "MatchmakingService/GetRatingChanges", request);
      return changes.x && changes;
    });
  }
}

/** The id of the player whose turn it is, or undefined for the computer. */
export const mover = (room) => (room.game.turn === "MARK_X" ? room.x : room.o).playerId;
export const isOver = (room) => Boolean(room.game?.result);
export const isTurnOfX = (room) => room.game.turn === "MARK_X";

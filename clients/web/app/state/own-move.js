// The player's move, from the press until the room shows what became of it.

import { explain } from "../ui/failures.js";
import { toast } from "../ui/messages.js";
import { redraw } from "../ui/render.js";
import { client } from "./player.js";

/** @import { Move, Room } from "../../public/client/noughts.js" */

/** @param {import("./live-room.js").LiveRoom} live */
export function ownMove(live) {
  /** @type {{ seen: Room, move: Move, since: number } | undefined} */
  let sent;

  return {
    /** @param {Move} move */
    async send(move) {
      const mine = (sent = { seen: live.view.room, move, since: performance.now() });
      try {
        live.receive(await client.makeMove(mine.seen, move.square, move.fromSquare));
      } catch (error) {
        toast(explain(error));
      }
      if (sent === mine) sent = undefined;
      redraw();
    },
    /** Talk of a draw changes the room, and the move is still on its way. */
    pending: () => (sent && isSameTurn(sent.seen, live.view.room) ? sent : undefined),
  };
}

/** @type {(a: Room, b: Room) => boolean} */
const isSameTurn = ({ game: a }, { game: b }) =>
  a?.number === b?.number && a?.turn === b?.turn && a?.moves?.length === b?.moves?.length;

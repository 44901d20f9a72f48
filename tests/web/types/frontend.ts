// What `noughts.d.ts` must accept and refuse. It is only compiled.

import { Client, NoughtsError, type Room } from "../../../clients/web/public/client/noughts.js";

const client = new Client("http://127.0.0.1:8080", { language: "pt-BR" });
const room: Room = await client.createInvite({
  rules: { pieces: 3, movement: "MOVEMENT_ADJACENT" },
});
for await (const news of client.watchRoom(room.id)) {
  if (news.room?.game?.turn === "MARK_X") await client.makeMove(news.room, 4);
  // @ts-expect-error The value is misspelt.
  if (news.room?.game?.result?.reason === "END_REASON_RESIGN") break;
}

// @ts-expect-error The value is misspelt.
await client.createInvite({ rules: { movement: "MOVEMENT_ADJACANT" } });
// @ts-expect-error A room may have no game.
console.log(room.game.board);
// @ts-expect-error A square is a number.
await client.makeMove(room, "4");

export const fieldAtFault = (error: NoughtsError): string | undefined =>
  error.reason === "INVALID_NAME" ? error.metadata.field : undefined;
// @ts-expect-error The reason is misspelt.
export const isEarly = (error: NoughtsError) => error.reason === "NOT_YOU_TURN";

// What a player can do in a room besides moving, and the buttons for it.

import { html } from "../app/dom.js";
import { explain } from "../app/failures.js";
import { toast } from "../app/messages.js";
import { client } from "../app/player.js";
import { other } from "../app/view.js";
import { name } from "../app/wording.js";
import { findNewOpponent } from "../screens/search.js";
import { askToConfirm } from "./dialog.js";

/** @import { Room } from "../client/noughts.js" */
/** @import { View } from "../app/view.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {() => Promise<Room> | void} send Gives the room, unless it leaves it.
 * @property {boolean} [isPrimary]
 * @property {Parameters<typeof askToConfirm>[0]} [confirmation]
 */

/** @type {(view: View) => Command[]} */
function drawCommands(view) {
  const { room, you } = view;
  if (view.isOfferedDraw) {
    return [
      { label: "Accept draw", isPrimary: true, send: () => client.offerDraw(room) },
      { label: "Decline", send: () => client.declineDraw(room) },
    ];
  }
  const haveBothMoved = (room.game?.moves?.length ?? 0) >= 2;
  if (!you || !haveBothMoved || room.game?.drawOfferedBy) return [];
  if (!view.hasOffersLeft(room.game?.drawOffers)) return [];
  const confirmation = {
    question: "Offer a draw?",
    detail: `You cannot take it back. It stands until ${name(view, other(you))} answers or moves.`,
    yes: "Offer draw",
    no: "Keep playing",
  };
  return [{ label: "Offer draw", send: () => client.offerDraw(room), confirmation }];
}

/** @type {(view: View, isClaimable: boolean) => (Command | false)[]} */
function commandsFor(view, isClaimable) {
  const { room, isBetweenTwoPeople } = view;
  const { game } = room;
  if (!view.isSeated || view.isClosed) return [];

  /** @type {(label: string, question: string, detail: string) => Command} */
  const close = (label, question, detail) => ({
    label,
    send: () => client.closeRoom(room.id),
    confirmation: { question, detail, yes: label, no: "Go back" },
  });
  const closeRoom = close(
    "Close room",
    "Close this room?",
    "No more games can be played in it. The score and the replays stay.",
  );
  /** @type {(label: string) => Command} */
  const offer = (label) => ({ label, isPrimary: true, send: () => client.offerRematch(room) });

  if (!game)
    return [
      close("Cancel invite", "Cancel this invite?", "Nobody will be able to join by its link."),
    ];

  const claim = isClaimable &&
    !view.markToPlay && {
      label: "Claim the win",
      isPrimary: true,
      send: () => client.claimWin(room),
    };
  if (view.mayCallOff) {
    const detail =
      "Nobody wins or loses. If you call off several games in a row, you must wait a while to play a stranger again.";
    return [claim, close("Call off", "Call this game off?", detail)];
  }

  if (game.turn) {
    const loser = view.you ?? game.turn;
    const question = view.you ? "Resign this game?" : `Resign for ${name(view, loser)}?`;
    const detail = `It counts as a win for ${name(view, other(loser))}.`;
    return [
      claim,
      {
        label: "Resign",
        send: () => client.resign(room),
        confirmation: { question, detail, yes: "Resign", no: "Keep playing" },
      },
      ...(isBetweenTwoPeople ? drawCommands(view) : []),
      isBetweenTwoPeople
        ? !game.moves?.length && closeRoom
        : close("Stop", "Stop playing?", "This game is unfinished, and will not count."),
    ];
  }

  if (!isBetweenTwoPeople) return [offer("Play again"), { label: "Stop", send: closeRoom.send }];
  const moveOn = view.isQuickMatch && { label: "New opponent", send: () => findNewOpponent(view) };
  if (!room.rematchOfferedBy) {
    const rematch = offer(view.wasRated ? "Unrated rematch" : "Rematch");
    return [view.hasOffersLeft(room.rematchOffers) && rematch, moveOn, closeRoom];
  }
  if (view.holds(room.rematchOfferedBy)) {
    return [
      { label: "Withdraw offer", send: () => client.withdrawRematch(room) },
      moveOn,
      closeRoom,
    ];
  }
  const decline = { label: "No thanks", send: () => client.declineRematch(room) };
  return [offer("Accept rematch"), decline, moveOn];
}

/**
 * @param {object} listeners
 * @param {(room: Room) => void} listeners.onRoom Given the reply to each command.
 * @param {() => void} listeners.onFocusLost The button that had the focus has gone.
 * @param {AbortSignal} signal
 */
export function commandButtons({ onRoom, onFocusLost }, signal) {
  const element = html("div", { class: "buttons commands" });
  /** @type {Map<string, { command: Command, button: HTMLElement }>} By label. */
  const shown = new Map();
  /** @type {Command | undefined} Until it is answered, or the room shows that it no longer applies. */
  let awaited;

  /** @param {Command} [command] */
  function setAwaited(command) {
    awaited = command;
    element.classList.toggle("busy", Boolean(command));
  }

  /** @param {Command} command Meant for the room as it was when the button was pressed. */
  async function run(command) {
    const { send, confirmation } = command;
    if (awaited || (confirmation && !(await askToConfirm(confirmation, signal)))) return;
    setAwaited(command);
    try {
      const room = await send();
      if (room) onRoom(room);
    } catch (error) {
      toast(explain(error));
    } finally {
      if (awaited === command) setAwaited(undefined);
    }
  }

  /**
   * Buttons that still apply are left in place, and so keep the focus.
   * @param {View} view
   * @param {boolean} [isClaimable] The side to move has been away for too long.
   */
  function update(view, isClaimable = false) {
    const commands = commandsFor(view, isClaimable).filter((command) => command !== false);
    const hadFocus = element.contains(document.activeElement);
    for (const [label, { button }] of shown) {
      if (commands.some((command) => command.label === label)) continue;
      button.remove();
      shown.delete(label);
      if (awaited?.label === label) setAwaited(undefined);
    }
    commands.forEach((command, index) => {
      const { label, isPrimary } = command;
      // The second half of a double click could land on the button that has taken this one's place.
      const onclick = (/** @type {MouseEvent} */ { detail: clicks }) =>
        clicks > 1 || run(shown.get(label)?.command ?? command);
      const button =
        shown.get(label)?.button ??
        html("button", { class: isPrimary && "primary", onclick }, label);
      if (!button.parentNode) element.insertBefore(button, element.children[index] ?? null);
      shown.set(label, { command, button });
    });
    if (hadFocus && !element.contains(document.activeElement)) onFocusLost();
  }

  return { element, update };
}

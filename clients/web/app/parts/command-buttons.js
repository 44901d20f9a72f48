// The buttons for a room's commands.

import { commandsFor } from "../state/commands.js";
import { askToConfirm } from "../ui/dialog.js";
import { explain } from "../ui/failures.js";
import { awaiting, toast } from "../ui/messages.js";
import { html, redraw } from "../ui/render.js";
import { t } from "../ui/words.js";

/** @import { Command } from "../state/commands.js" */

/** @param {import("../state/live-room.js").LiveRoom} live */
export function commandButtons(live) {
  /** @type {Command | undefined} Until it is answered, or the room shows that it no longer applies. */
  let awaited;

  /** @param {Command} command */
  function press({ id, confirmation, send }) {
    if (awaited) return;
    if (!confirmation) return run({ id, send });
    // The question follows the room: it goes when the command does, or when its game has ended.
    const stage = () => `${live.view.room.game?.number} ${live.view.room.status}`;
    const askedAt = stage();
    const latest = () =>
      stage() === askedAt ? commandsFor(live.view, false).find((it) => it.id === id) : undefined;
    const words = () => {
      const { confirmation } = latest() ?? {};
      return confirmation && { ...confirmation, yes: t(id) };
    };
    askToConfirm(words, () => run(latest()), live.signal);
  }

  /** @param {Command | undefined} command */
  async function run(command) {
    awaited = command;
    try {
      const room = await awaiting(Promise.resolve(command?.send()));
      if (room) live.receive(room);
    } catch (error) {
      toast(explain(error));
    }
    if (awaited === command) awaited = undefined;
    redraw();
  }

  /** @param {boolean} isClaimable */
  return (isClaimable = false) => {
    const commands = commandsFor(live.view, isClaimable);
    if (!commands.some(({ id }) => id === awaited?.id)) awaited = undefined;
    return commands.map((command, index) => {
      const attributes = {
        key: command.id,
        class: command.isPrimary && "primary",
        "aria-busy": command.id === awaited?.id && "true",
        "data-spare-focus": index === 0 && live.view.room.game?.result && "first",
        onclick: () => press(command),
      };
      return html("button", attributes, t(command.id));
    });
  };
}

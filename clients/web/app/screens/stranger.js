// Playing a stranger: the form, and then the search. Both have one address, so only a press ever
// starts a search.

import { boardWithId, clockId, GENEROUS_CLOCK } from "../game/variations.js";
import { clockFields } from "../parts/clock-fields.js";
import { entriesOfGame, rulesFields } from "../parts/rules-fields.js";
import { aliasNote, seatFields } from "../parts/seat-fields.js";
import { SeatForm } from "../parts/seat-form.js";
import { usesAliases } from "../state/boot.js";
import { onInbox } from "../state/inbox.js";
import { STRANGER_SEAT } from "../state/last-seats.js";
import { currentPlayer } from "../state/player.js";
import { navigate } from "../state/router.js";
import { leadBackToGame } from "../state/running-games.js";
import { switchOption } from "../ui/elements.js";
import { t } from "../ui/words.js";
import { formPage } from "./form-screen.js";
import { searchScreen } from "./search.js";

/**
 * @param {string} boardInAddress Set by a leaderboard, for a rated game on its board.
 * @param {import("../state/router.js").Handover} handover Its search starts at once.
 * @param {AbortSignal} signal
 * @returns {import("../state/router.js").Screen}
 */
export function strangerScreen(boardInAddress, { search, hasCancelled }, signal) {
  const form = new SeatForm("stranger", start, signal);
  const board = boardWithId(boardInAddress);
  if (board) {
    form.enter({ ...entriesOfGame(board), rated: true });
    // A reload then keeps what the player has changed since.
    history.replaceState(null, "", "./#/stranger");
  }
  if (search) {
    // The form that Cancel leads to has what was searched for.
    form.enter({
      ...entriesOfGame(search.rules),
      clock: clockId(search.rules.clock),
      rated: search.rated,
    });
    if (!leadBackToGame()) return searchScreen(search, signal);
  }

  // Only equal rules are paired, so every further choice makes strangers less likely to meet.
  const game = rulesFields(form, { offersStarter: false });
  const clock = clockFields(form, GENEROUS_CLOCK);
  const naming = usesAliases
    ? { inPlaceOfName: aliasNote }
    : {
        whoSees: "form-seen-by-strangers",
        usualName: () => currentPlayer()?.name ?? currentPlayer()?.alias,
      };
  const seat = seatFields(form, { key: STRANGER_SEAT, ...naming });
  const isRated = () => form.entries.rated === true;
  const rated = {
    view: () =>
      switchOption(t("form-rated"), t("form-rated-detail"), isRated(), (rated) =>
        form.enter({ rated }),
      ),
  };

  // The inbox may not be known yet, as on a page that has just loaded. A match that was made for
  // a cancelled search is about to be called off.
  let isFirstNews = !signal.aborted && !hasCancelled;
  onInbox(() => {
    if (isFirstNews) leadBackToGame();
    isFirstNews = false;
  }, signal);

  async function start() {
    const search = {
      ...seat.take(),
      rules: { ...game.take(), clock: clock.take() },
      rated: isRated(),
    };
    if (!signal.aborted) navigate("./#/stranger", { search });
  }

  return () =>
    formPage(
      { title: t("stranger"), text: t("stranger-detail") },
      form.view([seat, game, clock, rated], t("stranger-action")),
    );
}

/** @typedef {Pick<import("../servers/rules.js").State, "version" | "board" | "turn">} Seen */

/** What one connection has been shown of its room. */
export class View {
  /** @type {Seen} */
  #seen = { version: -1, board: "", turn: 0 };
  /** @type {{ version: number, resolve: (seen: Seen) => void } | undefined} */
  #waiting;

  /** @param {Seen} seen */
  show({ version, board, turn }) {
    this.#seen = { version, board, turn };
    if (!this.#waiting || version < this.#waiting.version) return;
    this.#waiting.resolve(this.#seen);
    this.#waiting = undefined;
  }

  /**
   * Waits until it has been shown this version or a later one. One caller may wait at a time.
   * @param {number} version
   * @returns {Promise<Seen>}
   */
  async reach(version) {
    if (this.#seen.version >= version) return this.#seen;
    return new Promise((resolve) => (this.#waiting = { version, resolve }));
  }
}

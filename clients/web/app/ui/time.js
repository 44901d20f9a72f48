/**
 * Waits, or stops waiting when `signal` aborts.
 * @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>}
 */
export const pause = (milliseconds, signal) =>
  new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", finish);
      resolve();
    };
    const timer = setTimeout(finish, milliseconds);
    signal?.addEventListener("abort", finish);
  });

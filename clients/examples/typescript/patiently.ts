import { setTimeout as pause } from "node:timers/promises";
import { Code, ConnectError } from "@connectrpc/connect";

/** Tries until the server answers or refuses. This client calls a broken connection Unknown. */
export async function patiently<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const { code } = ConnectError.from(error);
      if (![Code.Unavailable, Code.DeadlineExceeded, Code.Unknown].includes(code)) throw error;
      await pause(500);
    }
  }
}

import { randomBytes } from "node:crypto";
import { closeSync, fdatasyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";

const PAGE = 4096;

/**
 * The milliseconds that each of `count` pages takes to write and flush.
 * @type {(folder: string, count: number) => number[]}
 */
export function timeFlushes(folder, count) {
  const file = openSync(join(folder, "flushes"), "w");
  try {
    // A write-ahead log is mostly written over, which is quicker than making a file longer.
    for (let page = 0; page < count; page++) writeSync(file, Buffer.alloc(PAGE));
    fdatasyncSync(file);
    return Array.from({ length: count }, (_, page) => {
      const bytes = randomBytes(PAGE);
      const start = performance.now();
      writeSync(file, bytes, 0, PAGE, page * PAGE);
      fdatasyncSync(file);
      return performance.now() - start;
    });
  } finally {
    closeSync(file);
  }
}

/**
 * The visitor's worlds in the browser's own database.
 *
 * A world has four parts, each under the key [part, id], so that a list reads no cells and a pause writes no
 * file again. A write reads nothing first and is committed at once, so that it has the best chance to land if the
 * page then goes. No browser promises that it will.
 */

import { createStore, getMany, promisifyRequest } from "idb-keyval";
import { messageOf } from "../core/errors";
import type { Bytes, Kept, Preview, Start } from "../core/records";

export interface Summary {
  id: string;
  /** A text that differs after each write, by which a tab sees that another has been there. */
  stamp: string;
  /** When the world last changed, in milliseconds since 1970. */
  changed: number;
  isEdited: boolean;
  /** A world that release 372af11 stored has neither of these at first. */
  generation?: string;
  preview?: Preview;
}

export interface Parts {
  name: string;
  summary: Summary;
  start: Start;
  latest: Bytes | undefined;
}

export type Listed = Pick<Parts, "name" | "summary">;

const PARTS = ["name", "summary", "start", "latest"] as const;
/** A frozen page can hold the store up for good, so silence for so many milliseconds counts as a failure. */
const LONGEST_WAIT = 30_000;
const store = createStore("lifework-saved", "parts");
const otherTabs = new BroadcastChannel("lifework-saved");
const listeners: (() => void)[] = [];
otherTabs.onmessage = () => listeners.forEach((listener) => listener());

/** Calls `listener` after this tab or another has changed the store. */
export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function freshId(): string {
  return `${Date.now()} ${Math.random()}`;
}

export function keptOf({ start, latest, summary }: Parts): Kept {
  return { start, latest, generation: summary.generation };
}

/** Runs work on the store, and puts a failure in plain words. */
async function worded<T>(work: () => Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(
      reject,
      LONGEST_WAIT,
      new Error("no answer; close any other tab that has shown this page"),
    );
  });
  try {
    return await Promise.race([work(), silence]);
  } catch (cause) {
    const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
    const isForbidden =
      cause instanceof DOMException && ["SecurityError", "InvalidStateError"].includes(cause.name);
    if (isFull) throw new Error("the browser’s store is full; delete some worlds under Saved", { cause });
    if (isForbidden) throw new Error("the browser’s settings forbid this page to store anything", { cause });
    throw new Error(`the browser’s store has failed (${messageOf(cause)})`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

async function change(work: (parts: IDBObjectStore) => void): Promise<void> {
  await worded(() =>
    store("readwrite", (parts) => {
      const { transaction } = parts;
      try {
        work(parts);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      transaction.commit();
      return new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error ?? new Error("a write was given up"));
      });
    }),
  );
  otherTabs.postMessage(null);
  listeners.forEach((listener) => listener());
}

/** Writes some parts of a world, all or none. */
export function write(id: string, values: Partial<Parts>): Promise<void> {
  return change((parts) => Object.entries(values).forEach(([part, value]) => parts.put(value, [part, id])));
}

export function remove(id: string): Promise<void> {
  return change((parts) => PARTS.forEach((part) => parts.delete([part, id])));
}

/** Gives a world its preview, unless it has changed since that was made. */
export function addPreview({ id, stamp }: Summary, preview: Preview): Promise<void> {
  return worded(() =>
    store("readwrite", async (parts) => {
      const now = (await promisifyRequest(parts.get(["summary", id]))) as Summary | undefined;
      if (now?.stamp === stamp) await promisifyRequest(parts.put({ ...now, preview }, ["summary", id]));
    }),
  );
}

export async function read(id: string): Promise<Parts | undefined> {
  const values = await worded(() =>
    getMany<unknown>(
      PARTS.map((part) => [part, id]),
      store,
    ),
  );
  const parts = Object.fromEntries(PARTS.map((part, index) => [part, values[index]])) as Partial<Parts>;
  return (
    parts.summary && parts.start && ({ ...parts, name: parts.name ?? parts.start.source.title } as Parts)
  );
}

export async function stampOf(id: string): Promise<string | undefined> {
  return (await worded(() => getMany<Summary | undefined>([["summary", id]], store)))[0]?.stamp;
}

export function namesOf(ids: string[]): Promise<(string | undefined)[]> {
  return worded(() =>
    getMany<string | undefined>(
      ids.map((id) => ["name", id]),
      store,
    ),
  );
}

/** All worlds, the latest first. */
export async function list(): Promise<Listed[]> {
  const all = (parts: IDBObjectStore): Promise<unknown[]> =>
    promisifyRequest(parts.getAll(IDBKeyRange.bound(["summary"], ["summary", []])));
  const summaries = (await worded(() => store("readonly", all))) as Summary[];
  const names = await namesOf(summaries.map(({ id }) => id));
  const listed = summaries.map((summary, index) => ({ name: names[index] ?? "Untitled", summary }));
  return listed.sort((one, other) => other.summary.changed - one.summary.changed);
}

/** Moving what release 372af11 stored, a world for each tab, into the list of worlds. */

import { createStore, del, get, keys } from "idb-keyval";
import { type Bytes, packedSource, type Source } from "../core/records";
import { freshId, stampOf, write } from "./store";

interface Earlier {
  source: Source;
  ruleFiles: Map<string, Bytes>;
  /** Packed worlds: the first generation, the latest edit and the latest generation, where each differs. */
  stages: (Bytes | undefined)[];
}

const earlier = createStore("lifework", "worlds");

/** Moves a world, and deletes it only once it has arrived. A tab's history still finds it by its key. */
async function move(key: string): Promise<void> {
  const kept = await get<Earlier>(key, earlier);
  if (!kept) return;
  const [first, edited, latest] = kept.stages;
  const ruleFiles = [...kept.ruleFiles].map(([name, bytes]): [string, number[]] => [name, [...bytes]]);
  const opened = { ...kept.source, request: { ...kept.source.request, ruleFiles } };
  const start = { source: first ? packedSource(opened, first) : opened, edited };
  // A tab that still runs that release writes under its key again.
  const id = (await stampOf(key)) === undefined ? key : freshId();
  const summary = { id, stamp: key, changed: parseInt(key), isEdited: Boolean(first ?? edited) };
  await write(id, { name: opened.title, summary, start, latest });
  await del(key, earlier);
}

/** A world for which there is no room is tried again at the next visit, and holds up none of the others. */
async function moveAll(): Promise<void> {
  const failures: unknown[] = [];
  for (const key of await keys<string>(earlier)) await move(key).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

export async function migrate(): Promise<void> {
  await ("locks" in navigator ? navigator.locks.request("lifework migration", moveAll) : moveAll());
}

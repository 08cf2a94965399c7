/** Keeping each tab's world in the browser's own storage, so that a reload loses nothing. */

import { createStore, del, get, keys, set } from "idb-keyval";
import type { Kept } from "../core/records";
import type { World } from "../core/world";
import { report } from "./messages";

/** Nothing says when a tab has been closed for good, so what it kept is dropped after this long. */
const KEPT_MILLISECONDS = 30 * 24 * 3600 * 1000;
const store = createStore("lifework", "worlds");

/** What a tab knows of its stored world. It lives in the tab's history, which a reload keeps. */
interface Tab {
  key?: string;
  generation?: string;
}

function tab(): Tab {
  return (history.state ?? {}) as Tab;
}

/** Changes the tab's record, and takes any link out of the address, so that a reload brings back the work. */
function setTab(change: Tab): void {
  history.replaceState({ ...tab(), ...change }, "", location.pathname + location.search);
}

/** Brings back this tab's world, and says whether there was one. */
export async function restore(world: World): Promise<boolean> {
  const { key, generation } = tab();
  const kept = key === undefined ? undefined : await get<Kept>(key, store);
  if (!kept) return false;
  await world.restore(kept);
  // A world that the user has opened meanwhile stays at its own generation.
  if (generation && world.openings === 0) world.tell("goTo", generation);
  return true;
}

async function dropOldWorlds(): Promise<void> {
  for (const key of await keys<string>(store)) {
    if (parseInt(key) < Date.now() - KEPT_MILLISECONDS) await del(key, store);
  }
}

/** `isWorthKeeping` is false of a world that a reload would give anyway. */
export function keepWork(world: World, isWorthKeeping: (kept: Kept) => boolean): void {
  // A duplicated tab has the same history, so each visit writes under a key of its own.
  const key = `${Date.now()} ${Math.random()}`;
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  let outdated = navigation?.type === "reload" ? tab().key : undefined;
  let [isKept, hasFailed] = [false, false];
  const keep = async (kept: Kept): Promise<void> => {
    await set(key, kept, store);
    // The last visit's generation says nothing of what this one keeps.
    if (tab().key !== key) setTab({ key, generation: undefined });
    if (outdated) await del(outdated, store);
    if (!isKept) await dropOldWorlds();
    [isKept, outdated] = [true, undefined];
  };
  world.on("kept", (kept) => {
    if (!isKept && !isWorthKeeping(kept)) return;
    keep(kept).catch(() => {
      if (!hasFailed)
        report("the browser refuses to store this world, so a reload would lose it; save it under Files");
      hasFailed = true;
    });
  });
  addEventListener("beforeunload", () => {
    if (isKept) setTab({ generation: world.status?.generation });
  });
}

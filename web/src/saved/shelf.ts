/** The visitor's worlds: an entry for each that this tab has opened, and which one a reload brings back. */

import type { Keeping } from "../core/records";
import type { World } from "../core/world";
import { Entry } from "./entry";
import { hold } from "./locks";
import { migrate } from "./migration";
import { keptOf, list, type Listed, namesOf, onChange, type Parts, read, remove, write } from "./store";

/** What a tab knows of its world. It lives in the tab's history, which a reload keeps. */
interface Tab {
  key?: string;
  /** How far the world had played when the page went. That holds while the stored world has this stamp. */
  generation?: string;
  stamp?: string;
}

export interface Watcher {
  /** The world shown is another, or has been written or refused. */
  changed: () => void;
  copied: () => void;
}

export class Shelf {
  /** What went wrong in moving an earlier release's worlds, if anything did. */
  readonly migration: Promise<unknown> = migrate().catch((error: unknown) => error);
  current: Entry | undefined;
  private readonly entries = new Map<number, Entry>();

  constructor(
    private readonly world: World,
    private readonly watcher: Watcher,
  ) {
    world.on("opening", (opening, { title }, isNew) => {
      if (isNew) this.add(opening, title);
    });
    // A worker that starts again numbers its runs afresh.
    world.on("start", () =>
      this.entries.forEach((entry) => (entry.firstRevision = entry.revision = undefined)),
    );
    world.on("keeping", (keeping) => this.take(keeping));
    onChange(() => void this.takeNames().catch(() => undefined));
    this.watchLeaving();
  }

  /** The worlds that the store has refused: the one shown, and any other that was edited. */
  get refused(): Entry[] {
    const matters = (entry: Entry): boolean => entry === this.current || entry.isEdited;
    return [...this.entries.values()].filter((entry) => entry.failure !== undefined && matters(entry));
  }

  /** Has the world that was asked for last be stored only once `isWorthStoring` says so. */
  holdBack(isWorthStoring: (keeping: Keeping) => boolean): void {
    const entry = this.entries.get(this.world.openings);
    if (entry) entry.isWorthStoring = isWorthStoring;
  }

  async list(): Promise<Listed[]> {
    await this.migration;
    return list();
  }

  /** Brings back this tab's world, and says whether that or any other has been opened. */
  async restoreTab(): Promise<boolean> {
    const [{ key, generation, stamp = key }, { openings }] = [(history.state ?? {}) as Tab, this.world];
    if (key === undefined) return false;
    if (key === this.current?.id) return true;
    await this.migration;
    const parts = await read(key).catch(() => undefined);
    if (openings !== this.world.openings) return true;
    if (generation && parts && parts.summary.stamp === stamp) parts.summary.generation = generation;
    if (parts) await this.show(parts);
    return parts !== undefined;
  }

  async reopen(id: string): Promise<void> {
    if (id !== this.current?.id) await this.show(await this.read(id));
  }

  async read(id: string): Promise<Parts> {
    const parts = await read(id);
    if (!parts) throw new Error("that world has been deleted");
    return parts;
  }

  rename(id: string, name: string): Promise<void> {
    return write(id, { name });
  }

  /** Deletes a world, and gives what it takes to put it back. */
  async delete(id: string): Promise<Parts> {
    const done = new AbortController();
    try {
      const isHeld = [...this.entries.values()].some((entry) => entry.holds(id));
      if (!isHeld && (await hold(id, done.signal)) === false)
        throw new Error("that world is open in another tab; close it there first");
      const parts = await this.read(id);
      for (const entry of this.entries.values()) if (entry.id === id) entry.forget();
      await remove(id);
      // There may be room now.
      for (const entry of this.entries.values()) {
        if (entry.failure === undefined || entry.id === id) continue;
        entry.save();
        if (entry !== this.current) entry.leave();
      }
      return parts;
    } finally {
      done.abort();
    }
  }

  /** Puts back a world that was deleted. One that has been edited since is in the list again already. */
  async putBack(parts: Parts): Promise<void> {
    const { id, stamp } = parts.summary;
    if (await read(id)) return;
    for (const entry of this.entries.values()) if (entry.id === id) entry.remember(stamp);
    await write(id, parts);
  }

  /** Whether leaving the page now would lose an edit. */
  private get isAtRisk(): boolean {
    const { status } = this.world;
    const isUnpacked = status?.isEdited === true && status.revision !== this.current?.revision;
    return isUnpacked || [...this.entries.values()].some((entry) => entry.isAtRisk);
  }

  /**
   * Stores what is left when the page goes, unless it is only being frozen for the Back button. WebKit freezes a
   * page's writes and locks with it, and every other page would then have to wait for those.
   */
  private watchLeaving(): void {
    const { world } = this;
    // The worker packs no world that is playing, and a large one only after a while.
    const played = (): string | undefined => {
      const [{ status }, { current }] = [world, this];
      const isOfStoredRun = status?.revision === current?.revision && !current?.isRewound;
      return isOfStoredRun && (status?.isPlaying || status?.goal === null) ? status.generation : undefined;
    };
    const hurry = (): void => {
      const generation = played();
      if (generation) this.current?.reach(generation);
      world.keepNow();
    };
    addEventListener("pagehide", ({ persisted }) => {
      const [{ current }, tab, generation] = [this, (history.state ?? {}) as Tab, played()];
      // WebKit drops a write that starts this late, but keeps the history.
      if (generation && tab.key === current?.id)
        history.replaceState({ ...tab, generation, stamp: current?.stamp }, "");
      if (persisted) current?.release();
      else hurry();
    });
    addEventListener("pageshow", ({ persisted }) => persisted && this.current?.enter());
    // A page is also hidden just before it is frozen, and then its timers wait.
    document.addEventListener("visibilitychange", () => document.hidden && setTimeout(hurry));
    addEventListener("beforeunload", (event) => {
      if (!this.isAtRisk) return;
      world.keepNow();
      event.preventDefault();
    });
  }

  private show(parts: Parts): Promise<void> {
    const restoring = this.world.restore(keptOf(parts), parts.name);
    this.add(this.world.openings, parts.name, parts.summary);
    return restoring;
  }

  private add(opening: number, name: string, stored?: Listed["summary"]): Entry {
    const onWrite = (isCopied: boolean): void => {
      if (isCopied) {
        this.world.rename(opening, entry.name);
        this.watcher.copied();
      }
      this.markTab();
    };
    const entry = new Entry(name, onWrite, stored);
    this.entries.set(opening, entry);
    return entry;
  }

  private take(keeping: Keeping): void {
    const { opening } = keeping;
    const entry = this.entries.get(opening) ?? this.add(opening, "Untitled");
    if (entry !== this.current) {
      this.current?.leave();
      (this.current = entry).enter();
    }
    entry.take(keeping);
    this.markTab();
  }

  /** Has a reload bring back the world shown. A link stays in the address until its world is safely stored. */
  private markTab(): void {
    const { current } = this;
    const key = current?.isStored ? current.id : undefined;
    const hash = key !== undefined && current?.isWritten ? "" : location.hash;
    if (key !== (history.state as Tab | null)?.key || hash !== location.hash)
      history.replaceState({ key }, "", location.pathname + location.search + hash);
    this.watcher.changed();
  }

  /** Follows a renaming, in this tab or another. */
  private async takeNames(): Promise<void> {
    const entries = [...this.entries].map(([opening, entry]) => ({ opening, entry, id: entry.id }));
    const names = await namesOf(entries.map(({ id }) => id));
    entries.forEach(({ opening, entry, id }, index) => {
      const name = names[index] ?? entry.name;
      if (id === entry.id && name !== entry.name) this.world.rename(opening, (entry.name = name));
    });
  }
}

/**
 * One world of the list, as this tab writes it.
 *
 * A tab writes over a stored world only if it holds that world's lock, and nobody has written there since it
 * read it. Otherwise its first change makes a copy. So no tab ever overwrites the work of another.
 *
 * A world that was edited at a later generation comes back with one step of undo, to its first generation. That
 * step would drop all the stored edits at once, so it is not stored, and an edit after it makes a copy.
 */

import type { Keeping } from "../core/records";
import { hold } from "./locks";
import { freshId, type Listed, type Parts, stampOf, write } from "./store";

/** No two writes get the same time, by which the list is ordered. */
let latestChange = 0;

export class Entry {
  id: string;
  /** The run that the worker last packed. */
  revision: number | undefined;
  /** The run with which the world came into the worker. */
  firstRevision: number | undefined;
  /** The stamp that the store has for the world, or is about to have. */
  stamp: string | undefined;
  /** Why the latest write failed, if it did. */
  failure: unknown;
  /** Says which changes are worth storing, for as long as the world is not in the list. */
  isWorthStoring: (keeping: Keeping) => boolean = () => true;
  private wasEdited: boolean;
  private held: Pick<Keeping, "run" | "latest" | "generation"> | undefined;
  /** What the store lacks: the generation, or the start too, or the whole world. */
  private lacks: "nothing" | "generation" | "start" | "all";
  private leaving = new AbortController();
  /** Whether this tab may write the world, or the wait for finding that out. */
  private isOwned: boolean | Promise<void> = false;
  private hasLock = false;
  private writes = Promise.resolve();
  /** How many writes of more than the generation have yet to end. */
  private unfinished = 0;
  private hasLanded: boolean;

  /** `onWrite` is called when a write has been issued or has ended, and is told if that made a copy. */
  constructor(
    public name: string,
    private readonly onWrite: (isCopied: boolean) => void,
    stored?: Listed["summary"],
  ) {
    [this.id, this.stamp, this.wasEdited] = [
      stored?.id ?? freshId(),
      stored?.stamp,
      stored?.isEdited ?? false,
    ];
    [this.lacks, this.hasLanded] = stored ? ["nothing", true] : ["all", false];
  }

  get isStored(): boolean {
    return this.stamp !== undefined;
  }

  get isEdited(): boolean {
    return this.wasEdited || this.held?.run?.isEdited === true;
  }

  /** Whether there is an edit that the store has yet to write, or has refused. */
  get isAtRisk(): boolean {
    return this.isEdited && (this.unfinished > 0 || this.failure !== undefined);
  }

  /** Whether the store has finished writing the world at least once. */
  get isWritten(): boolean {
    return this.hasLanded && this.failure === undefined;
  }

  /** Whether the run shown is from before the edits that the world came back with. */
  get isRewound(): boolean {
    return this.revision !== undefined && this.revision < (this.firstRevision ?? 0);
  }

  /** Whether no other tab can be working on the world of this id. */
  holds(id: string): boolean {
    return id === this.id && !this.leaving.signal.aborted && (this.isOwned === true || this.hasLock);
  }

  /** Claims the world, which has come into view. */
  enter(): void {
    const earlier = this.leaving;
    void this.writes.then(() => earlier.abort());
    const { signal } = (this.leaving = new AbortController());
    const lock = hold(this.id, signal);
    const claim = async (): Promise<void> => {
      const [isHeld, stamp] = [await lock, await stampOf(this.id).catch(() => null)];
      if (signal.aborted) return;
      this.hasLock = isHeld === true;
      if (stamp === undefined) this.forget();
      this.isOwned = stamp === undefined || (isHeld === true && stamp === this.stamp);
    };
    this.isOwned = this.isStored ? claim() : true;
  }

  /** Lets other tabs have the world at once, until it is entered again. */
  release(): void {
    this.isOwned = false;
    this.leaving.abort();
  }

  /** Lets other tabs have the world, once all of it has been written. After a failure it is kept for another try. */
  leave(): void {
    const { leaving } = this;
    void this.writes.then(() => {
      if (leaving !== this.leaving || this.failure !== undefined) return;
      leaving.abort();
      // The worker sends the cells again if the world comes back.
      this.held = undefined;
    });
  }

  /** Takes note that the world was deleted from the list. Only an edit puts it back. */
  forget(): void {
    [this.stamp, this.lacks, this.isWorthStoring] = [undefined, "all", ({ isNewRun }) => isNewRun];
  }

  /** Takes note that the world was put back into the list. */
  remember(stamp: string): void {
    this.stamp = stamp;
  }

  take(keeping: Keeping): void {
    const { run = this.held?.run, latest, generation } = keeping;
    const { isRewound: wasRewound } = this;
    this.firstRevision ??= keeping.revision;
    this.revision = keeping.revision;
    if (this.isRewound) return;
    if (wasRewound && keeping.revision > this.firstRevision) [this.isOwned, this.firstRevision] = [false, 0];
    this.held = { run, latest, generation };
    if (!keeping.isChanged || (!this.isStored && this.failure === undefined && !this.isWorthStoring(keeping)))
      return;
    if (keeping.isNewRun && this.lacks !== "all") this.lacks = "start";
    this.save();
  }

  /** Stores the generation that is shown, without waiting for the worker. */
  reach(generation: string): void {
    if (!this.held || this.held.generation === generation || !this.isStored || this.isOwned !== true) return;
    this.held.generation = generation;
    this.save();
  }

  save(): void {
    if (this.lacks === "nothing") this.lacks = "generation";
    const count = this.lacks === "generation" && this.isOwned === true ? 0 : 1;
    const issue = async (): Promise<void> => {
      this.unfinished += count;
      while (typeof this.isOwned !== "boolean" && !this.leaving.signal.aborted) await this.isOwned;
      await this.write().finally(() => (this.unfinished -= count));
    };
    this.writes = Promise.all([this.writes, issue()]).then(() => undefined);
  }

  private async write(): Promise<void> {
    const { held, stamp: earlier } = this;
    if (!held?.run || this.lacks === "nothing") return;
    const isCopied = this.isOwned !== true;
    if (isCopied) {
      this.leaving.abort();
      [this.id, this.name, this.stamp, this.lacks] = [freshId(), `${this.name} (copy)`, undefined, "all"];
      this.enter();
    }
    const [{ id, name, lacks, isEdited }, { start, preview }] = [this, held.run];
    const summary = {
      id,
      stamp: freshId(),
      changed: (latestChange = Math.max(latestChange + 1, Date.now())),
      isEdited,
      generation: held.generation,
      preview,
    };
    const parts: Partial<Parts> = { summary, latest: held.latest };
    if (lacks !== "generation") parts.start = start;
    if (lacks === "all") parts.name = name;
    [this.stamp, this.lacks] = [summary.stamp, "nothing"];
    const writing = write(id, parts);
    this.onWrite(isCopied);
    try {
      await writing;
      this.hasLanded = true;
      if (this.lacks === "nothing") this.failure = undefined;
    } catch (error) {
      [this.failure, this.lacks] = [error, "all"];
      if (this.stamp === summary.stamp) this.stamp = isCopied ? undefined : earlier;
      // A later write may have counted on this one, and so has left the world in pieces.
      else this.save();
    }
    this.onWrite(false);
  }
}

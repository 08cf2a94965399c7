/**
 * In the world's worker: packing what the user has made, whenever it has changed.
 *
 * A small world is packed before the frame that shows the change, so what can be seen is already on its way to
 * the store. A large one waits, so that packing takes about a tenth of the time at most. The clock has no say in
 * which is which, since any packing is slow while the browser is busy or still compiling the engine.
 */

import type { Progress, Session } from "../../generated/session";
import { type Bytes, type Keeping, packedSource, type Source, UNTITLED } from "./records";

/** A generation with more cells is computed again, which spares the controls the wait for packing it. */
const MOST_PACKED_CELLS = 200_000;
/** A world that is not packed at once waits at least so many milliseconds for further changes. */
const SHORTEST_WAIT = 100;

/** A world that has been opened, and how far it had got when the page was last told of it. */
interface Known {
  source: Source;
  revision?: number;
  generation?: string;
}

export class Keeper {
  private readonly worlds = new Map<number, Known>([[0, { source: UNTITLED, revision: 0, generation: "0" }]]);
  /** The world that the page was last told of. */
  private opening = 0;
  private milliseconds = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly session: Session,
    private readonly send: (keeping: Keeping) => void,
    private readonly guard: (work: () => void) => void,
  ) {}

  /** Takes note of the world that has just been opened. A rule file goes along inside the packed world. */
  opened(source: Source): void {
    const { session } = this;
    this.add({ source: session.hasOwnTable() ? packedSource(source, session.packed("origin")) : source });
  }

  /** Takes note of a world that has just been brought back, and so has nothing new to store. */
  restored(source: Source, generation: string | undefined): void {
    const progress = this.session.progress();
    this.add({ source, revision: progress.revision, generation: generation ?? progress.generation });
  }

  notice(): void {
    const progress = this.session.progress();
    if (progress.opening === this.opening && !this.isChanged(progress, progress.isResting)) return;
    const isDue = (progress.isSmall && !progress.isInStroke) || progress.opening !== this.opening;
    const wait = SHORTEST_WAIT + 10 * this.milliseconds;
    if (isDue) this.keep(progress, progress.isResting);
    else this.timer ??= setTimeout(() => this.guard(() => this.flush()), wait);
  }

  /** Packs any change at once, even if it is only the generation of a world that is playing. */
  flush(): void {
    const progress = this.session.progress();
    this.stopTimer();
    if (this.isChanged(progress, true)) this.keep(progress, true);
  }

  private add(known: Known): void {
    for (const opening of this.worlds.keys())
      if (!this.session.remembers(opening)) this.worlds.delete(opening);
    this.worlds.set(this.session.progress().opening, known);
  }

  private stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private isChanged({ opening, revision, generation }: Progress, countsTime: boolean): boolean {
    const known = this.worlds.get(opening);
    return revision !== known?.revision || (countsTime && generation !== known.generation);
  }

  private keep(progress: Progress, countsTime: boolean): void {
    const [{ session }, started] = [this, performance.now()];
    const { opening, revision, generation, isResting } = progress;
    const known = this.worlds.get(opening);
    if (!known) return;
    const [isChanged, isNewRun] = [this.isChanged(progress, countsTime), revision !== known.revision];
    const stage = (index: number): Bytes | undefined => session.stage(index) as Bytes | undefined;
    const keeping: Keeping = { opening, revision, generation, isResting, isChanged, isNewRun };
    if (isNewRun || opening !== this.opening) {
      const [first, edited] = [stage(0), stage(1)];
      const start = { source: first ? packedSource(known.source, first) : known.source, edited };
      keeping.run = { start, preview: session.preview(), isEdited: Boolean(first ?? edited) };
    }
    if (progress.population <= MOST_PACKED_CELLS) keeping.latest = stage(2);
    if (isChanged) [known.revision, known.generation] = [revision, generation];
    this.stopTimer();
    [this.opening, this.milliseconds] = [opening, performance.now() - started];
    this.send(keeping);
  }
}

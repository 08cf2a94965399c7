/** In the world's worker: packing what the user has made, once it has changed and the worker is free. */

import type { Session } from "../../generated/session";
import type { Kept, RuleFiles, Source, Status } from "./records";

/** A generation with more cells is computed again, which spares the controls the wait for packing it. */
const MOST_PACKED_CELLS = 200_000;
const SHORTEST_DELAY = 100;

export class Keeper {
  private kept: Kept | undefined;
  private revision: number | undefined;
  private generation: string | undefined;
  private delay = SHORTEST_DELAY;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly session: Session,
    private readonly send: (pack: () => Kept) => void,
  ) {}

  opened(source: Source, ruleFiles: RuleFiles): void {
    this.kept = { source, ruleFiles, stages: [] };
    this.delay = SHORTEST_DELAY;
  }

  notice(status: Status): void {
    if (!this.isBehind(status)) return;
    this.timer ??= setTimeout(() => {
      const { kept } = this;
      this.timer = undefined;
      if (kept) this.send(() => this.pack(kept));
    }, this.delay);
  }

  private isBehind({ revision, generation, isPlaying, goal }: Status): boolean {
    return revision !== this.revision || (generation !== this.generation && !isPlaying && goal === null);
  }

  private pack(kept: Kept): Kept {
    const started = performance.now();
    const status = this.session.status();
    const isEdited = status.revision !== this.revision;
    [this.revision, this.generation] = [status.revision, status.generation];
    if (isEdited) kept.stages = [this.session.stage(0), this.session.stage(1)];
    kept.stages[2] = Number(status.population) <= MOST_PACKED_CELLS ? this.session.stage(2) : undefined;
    // After an undo, the world shown may be an earlier one than was last opened.
    kept.source.title = status.title;
    this.delay = Math.max(SHORTEST_DELAY, 10 * (performance.now() - started));
    return kept;
  }
}

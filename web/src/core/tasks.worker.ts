/** The worker for a task that may take long. It is ended to cancel the task, and to free its memory. */

import { expose } from "comlink";
import init, * as life from "../../generated/tasks";
import { CRASH, isCrash } from "./errors";
import type { Setup } from "./module";
import type { Bytes, Drawing, Export, Kept, Source } from "./records";

const NOTHING = new Uint8Array();
const MOST_CELLS_IN_RLE = 2_000_000;

function progress(done: number): void {
  postMessage({ done });
}

function plain({ bytes, warnings }: life.Export): Export {
  return { bytes: bytes as Bytes, warnings };
}

/** A kept world as it was opened or last edited, packed. */
function origin({ start: { source, edited }, latest }: Kept): Bytes {
  try {
    return (
      edited ?? (life.packWorld({ ...source.request, isStored: true }, source.content ?? NOTHING) as Bytes)
    );
  } catch (error) {
    // An earlier release may have read a file that this one refuses.
    if (!latest || isCrash(error)) throw error;
    return latest;
  }
}

const tasks = {
  /** A kept world as RLE, or as macrocell if it has too many cells for that. Both keep all of it. */
  exportKept(kept: Kept) {
    const world = origin(kept);
    const format = Number(life.preview(world).population) <= MOST_CELLS_IN_RLE ? "rle" : "mc";
    return { format, ...plain(life.exportWorld(world, format)) };
  },

  preview: (kept: Kept) => life.preview(origin(kept)),

  identify: (world: Uint8Array, limit: string) => life.identify(world, limit, progress),

  export: (world: Uint8Array, format: string) => plain(life.exportWorld(world, format)),

  picture: ({ request, content }: Omit<Source, "title">, drawing: Drawing) =>
    life.picture(request, content ?? NOTHING, drawing, progress) as Bytes,

  print: ({ request, content }: Source, generations: string, format: string, each: boolean) =>
    plain(life.printGenerations(request, content ?? NOTHING, generations, format, each)),

  check: life.check,
};

export type Tasks = typeof tasks;

const api = {
  async start({ module, memoryLimit }: Setup): Promise<void> {
    await init({ module_or_path: module });
    life.setMemoryLimit(memoryLimit);
  },

  run(task: keyof Tasks, values: unknown[]): unknown {
    try {
      return (tasks[task] as (...values: unknown[]) => unknown)(...values);
    } catch (error) {
      throw isCrash(error) ? new Error(CRASH) : error;
    }
  },
};

export type TaskWorker = typeof api;
expose(api);

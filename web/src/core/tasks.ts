/** The page's side of a task's worker. */

import { wrap } from "comlink";
import moduleUrl from "../../generated/tasks_bg.wasm?url";
import { setup } from "./module";
import type { Tasks, TaskWorker } from "./tasks.worker";
import Thread from "./tasks.worker?worker&inline";

export type Run = <T extends keyof Tasks>(
  task: T,
  ...values: Parameters<Tasks[T]>
) => Promise<ReturnType<Tasks[T]>>;

export interface Watcher {
  signal?: AbortSignal;
  progress?: (done: number) => void;
}

/** Lends `work` a worker, for as long as it takes or until the signal says to stop. */
export async function withWorker<T>(
  work: (run: Run) => Promise<T>,
  { signal, progress }: Watcher = {},
): Promise<T> {
  const thread = new Thread();
  const remote = wrap<TaskWorker>(thread);
  thread.addEventListener("message", ({ data }: MessageEvent<{ done?: number }>) => {
    if (data.done !== undefined) progress?.(data.done);
  });
  const stopped = new Promise<never>((_, reject) => {
    signal?.addEventListener("abort", () => reject(new DOMException("stopped", "AbortError")));
  });
  const run: Run = (task, ...values) => remote.run(task, values) as never;
  try {
    const started = setup(moduleUrl).then((setup) => remote.start(setup));
    return await Promise.race([stopped, started.then(() => work(run))]);
  } finally {
    thread.terminate();
  }
}

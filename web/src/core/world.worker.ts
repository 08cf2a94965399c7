/** The worker that runs the world, a short slice at a time, so that it hears the controls in between. */

import { expose } from "comlink";
import init, { addRuleFile, Session, setMemoryLimit } from "../../generated/session";
import { isCrash, messageOf } from "./errors";
import { Keeper } from "./keeper";
import type { Setup } from "./module";
import type { Bytes, News, Request, RuleFiles, Source } from "./records";

export type Method = Exclude<keyof Session, symbol | "free" | "work" | "dots" | "open">;

/** While the world runs, frames get at most about this share of the time. */
const FRAME_SHARE = 1 / 6;

let session: Session;
let keeper: Keeper | undefined;
const ruleFiles: RuleFiles = new Map();
let calls = 0;
let hasCrashed = false;
/** Whether the page has an outdated frame, and whether it has yet to draw that one. */
let isStale = false;
let isDrawing = false;
let nextFrame = 0;

// A timer of 0 ms would wait for 4.
const soon = new MessageChannel();
let isScheduled = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function tell(news: News, transfer: Transferable[] = []): void {
  postMessage(news, { transfer });
}

function guarded<T>(work: () => T): T {
  if (hasCrashed) throw new Error("the engine is starting again");
  try {
    return work();
  } catch (error) {
    hasCrashed = isCrash(error);
    if (hasCrashed) tell({ hasCrashed });
    throw error;
  }
}

/** Does work that no call is waiting for, and tells the page of any error. */
function unasked(work: () => void): void {
  try {
    guarded(work);
  } catch (error) {
    if (!hasCrashed) tell({ error: messageOf(error) });
  }
}

function sendFrame(): void {
  const started = performance.now();
  if (!isStale || isDrawing || started < nextFrame) return;
  isStale = false;
  const dots = session.dots();
  const { columns, left, top, width } = dots;
  const { buffer } = dots.intoPixels() as Bytes;
  const status = session.status();
  const image = new ImageData(new Uint8ClampedArray(buffer), columns);
  tell({ frame: { status, image, left, top, dotWidth: width, calls } }, [buffer]);
  isDrawing = true;
  nextFrame = started + (performance.now() - started) / FRAME_SHARE;
  keeper?.notice(status);
}

function schedule(): void {
  clearTimeout(timer);
  if (hasCrashed) return;
  const idleTime = session.idleTime() ?? Infinity;
  if (idleTime === Infinity) nextFrame = 0;
  const wait = Math.min(idleTime, isStale && !isDrawing ? nextFrame - performance.now() : Infinity);
  if (wait <= 0 && !isScheduled) {
    isScheduled = true;
    soon.port2.postMessage(null);
  } else if (wait > 0 && wait < Infinity) {
    timer = setTimeout(schedule, Math.ceil(wait));
  }
}

soon.port1.onmessage = () => {
  isScheduled = false;
  // The answer to a call goes out before the next slice starts.
  unasked(sendFrame);
  unasked(() => {
    // A failure pauses the world, which the page has to be shown.
    const wasStale = isStale;
    isStale = true;
    isStale = session.work() || wasStale;
  });
  unasked(sendFrame);
  schedule();
};

function asked<T>(work: () => T): T {
  [calls, isStale, nextFrame] = [calls + 1, true, 0];
  try {
    return guarded(work);
  } finally {
    schedule();
  }
}

const api = {
  async start({ module, memoryLimit }: Setup, keepsWork: boolean): Promise<void> {
    await init({ module_or_path: module });
    setMemoryLimit(memoryLimit);
    session = new Session();
    if (keepsWork) keeper = new Keeper(session, (pack) => unasked(() => tell({ kept: pack() })));
  },

  call(method: Method, values: unknown[]): unknown {
    return asked(() => (session[method] as (...values: unknown[]) => unknown)(...values));
  },

  /** Opens a source, with any `stages` that an earlier visit to it has kept. */
  open(source: Source, stages?: (Uint8Array | undefined)[]): string[] {
    return asked(() => {
      const load = (request: Request, content?: Uint8Array): string[] =>
        session.open(request, content ?? new Uint8Array(), source.title);
      let warnings: string[];
      try {
        warnings = load({ ...source.request, isStored: stages !== undefined }, source.content);
      } catch (error) {
        // An earlier release may have read a file that this one refuses, and the work done on it is in the
        // stages.
        const earliest = stages?.find((stage) => stage !== undefined);
        if (!earliest || isCrash(error)) throw error;
        warnings = load({ name: source.title, isStored: true }, earliest);
        source = { title: source.title, request: { name: source.title }, content: earliest as Bytes };
      }
      if (stages) session.restore(stages[0], stages[1], stages[2]);
      keeper?.opened(source, ruleFiles);
      return warnings;
    });
  },

  addRuleFile(name: string, content: Bytes): void {
    asked(() => addRuleFile(name, content));
    ruleFiles.set(name, content);
  },

  frameIsDrawn(): void {
    isDrawing = false;
    schedule();
  },
};

export type WorldWorker = typeof api;
expose(api);

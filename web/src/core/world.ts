/**
 * The page's side of the world's worker. `core/` talks to the workers, `view/` draws and listens on a canvas,
 * and `page/` and `element/` are the two uses of those.
 *
 * - The worker sends one window of coloured dots, and the next only when that is drawn. So a frame's cost
 *   follows the window, and a paused page has no timer.
 * - The expected effect of a call is shown at once, and `view/screen.ts` moves the last frame with the view.
 *   So the controls answer even while the worker cannot.
 * - The worker hands the page the world's source, and a packed copy after each edit. So a reload or a failed
 *   allocation loses nothing.
 */

import { type Remote, wrap } from "comlink";
import type { Session } from "../../generated/session";
import moduleUrl from "../../generated/session_bg.wasm?url";
import { CRASH, messageOf } from "./errors";
import { setup } from "./module";
import type { Action, Bytes, Frame, Kept, News, Source, Status } from "./records";
import type { Method, WorldWorker } from "./world.worker";
// A worker's script has to be of the page's own origin, which that of an embedded viewer is not.
import Thread from "./world.worker?worker&inline";

interface Events {
  /** A worker has started, and knows nothing of the view. */
  start: () => void;
  frame: (frame: Frame) => void;
  status: (status: Status) => void;
  kept: (kept: Kept) => void;
  error: (message: string) => void;
}

export class World {
  /** The latest status, with the effects that calls are expected to have. */
  status: Status | undefined;
  /** How many calls the worker has been sent. */
  calls = 0;
  /** How many worlds have been asked for. */
  openings = 0;
  private thread: Worker | undefined;
  private remote!: Promise<Remote<WorldWorker>>;
  private kept: Kept | undefined;
  private expected: { call: number; effect: Partial<Status> }[] = [];
  /** What waits for the world to stop. Each is shown frames until it says that it has seen its own. */
  private arrivals: ((frame: Frame) => boolean)[] = [];
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly listeners: { [E in keyof Events]: Events[E][] } = {
    start: [],
    frame: [],
    status: [],
    kept: [],
    error: [],
  };

  /** With `keepsWork`, the world outlives a crash of its worker, and tells what to keep for a reload. */
  constructor(private readonly keepsWork: boolean) {}

  get isStarted(): boolean {
    return this.thread !== undefined;
  }

  on<E extends keyof Events>(event: E, listener: Events[E]): void {
    this.listeners[event].push(listener);
  }

  start(): void {
    const thread = (this.thread = new Thread());
    const remote = wrap<WorldWorker>(thread);
    thread.addEventListener("message", ({ data }: MessageEvent<News>) => {
      if (thread === this.thread) this.hear(data);
    });
    this.remote = setup(moduleUrl).then(async (setup) => {
      await remote.start(setup, this.keepsWork);
      return remote;
    });
    [this.calls, this.expected, this.arrivals] = [0, [], []];
    this.listeners.start.forEach((listener) => listener());
  }

  stop(reason = "the viewer was closed"): void {
    this.thread?.terminate();
    this.thread = undefined;
    this.waiting.forEach((reject) => reject(new Error(reason)));
  }

  call<M extends Method>(method: M, ...values: Parameters<Session[M]>): Promise<ReturnType<Session[M]>> {
    return this.send((remote) => remote.call(method, values) as Promise<ReturnType<Session[M]>>);
  }

  /** A call whose refusal is shown to the user, and whose answer nobody needs. */
  tell<M extends Method>(method: M, ...values: Parameters<Session[M]>): void {
    this.call(method, ...values).catch((error: unknown) => this.fail(messageOf(error)));
  }

  act(action: Action): void {
    this.tell("act", action);
    if (action === "play" || action === "pause") this.expect({ isPlaying: action === "play", goal: null });
  }

  /** Plays, or stops both playing and going to a generation. */
  toggle(): void {
    this.act(this.status && isRunning(this.status) ? "pause" : "play");
  }

  setSpeed(speed: number): void {
    this.tell("setSpeed", speed);
    this.expect({ speed });
  }

  /** Heads for a generation, and resolves when the world has stopped: there, or where it was paused. */
  async goTo(generation: string): Promise<void> {
    await this.call("goTo", generation);
    const call = this.calls;
    await new Promise<void>((resolve, reject) => {
      this.waiting.add(reject);
      this.arrivals.push(({ calls, status }) => {
        const hasStopped = calls >= call && status.goal === null;
        if (hasStopped) resolve();
        return hasStopped && this.waiting.delete(reject);
      });
    });
  }

  /** Shows another world, and gives its warnings. */
  open(source: Source): Promise<string[]> {
    this.openings += 1;
    return this.send((remote) => remote.open(source));
  }

  addRuleFile(name: string, content: Bytes): Promise<void> {
    return this.send((remote) => remote.addRuleFile(name, content));
  }

  async restore({ source, ruleFiles, stages }: Kept): Promise<void> {
    // All calls are sent at once, so that a world that the user opens meanwhile comes after this one.
    const adding = [...ruleFiles].map(([name, content]) => this.addRuleFile(name, content));
    await Promise.all([...adding, this.send((remote) => remote.open(source, stages))]);
  }

  /** The worker sends no further frame until this is called. */
  frameIsDrawn(): void {
    void this.remote.then((remote) => remote.frameIsDrawn());
  }

  /** Shows the effect of the latest call at once, though the worker may be in the middle of a slice. */
  private expect(effect: Partial<Status>): void {
    this.expected.push({ call: this.calls, effect });
    if (this.status) this.show(this.status);
  }

  private show(status: Status): void {
    const shown = (this.status = this.expected.reduce((all, { effect }) => ({ ...all, ...effect }), status));
    this.listeners.status.forEach((listener) => listener(shown));
  }

  private send<T>(message: (remote: Remote<WorldWorker>) => Promise<T>): Promise<T> {
    this.calls += 1;
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void this.remote
        .then(message)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  private fail(message: string): void {
    this.listeners.error.forEach((listener) => listener(message));
  }

  private hear(news: News): void {
    if ("frame" in news) {
      this.expected = this.expected.filter(({ call }) => call > news.frame.calls);
      this.show(news.frame.status);
      this.arrivals = this.arrivals.filter((hasArrived) => !hasArrived(news.frame));
      this.listeners.frame.forEach((listener) => listener(news.frame));
    } else if ("kept" in news) {
      this.kept = news.kept;
      this.listeners.kept.forEach((listener) => listener(news.kept));
    } else if ("error" in news) {
      this.fail(news.error);
    } else if ("hasCrashed" in news) {
      this.recover();
    }
  }

  private recover(): void {
    const { kept } = this;
    const message = kept ? `${CRASH}; the world is back as it was when last edited or paused` : CRASH;
    // If bringing it back crashes too, that is not tried again.
    this.kept = undefined;
    this.stop(message);
    this.fail(message);
    this.start();
    if (kept) this.restore(kept).catch((error: unknown) => this.fail(messageOf(error)));
  }
}

export function isRunning({ isPlaying, goal }: Status): boolean {
  return isPlaying || goal !== null;
}

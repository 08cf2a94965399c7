/**
 * The page's side of the world's worker. `core/` talks to the workers, `view/` draws and listens on a canvas,
 * `saved/` stores worlds, and `page/` and `element/` are the two uses of those.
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
import type { Action, Bytes, Frame, Keeping, Kept, News, Part, Source, Status } from "./records";
import type { Answer, Method, WorldWorker } from "./world.worker";
// A worker's script has to be of the page's own origin, which that of an embedded viewer is not.
import Thread from "./world.worker?worker&inline";

interface Events {
  /** A worker has started, and knows nothing of the view. */
  start: () => void;
  frame: (frame: Frame) => void;
  status: (status: Status) => void;
  /** A world has been asked for under a number. It is new, unless it is being brought back. */
  opening: (opening: number, source: Source, isNew: boolean) => void;
  /** A world is now shown. */
  opened: (source: Source, status: Status) => void;
  keeping: (keeping: Keeping) => void;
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
  /** The world as the worker last packed it, and the rule files, with which a new worker starts. */
  private kept: { kept: Kept; opening: number } | undefined;
  private readonly ruleFiles: [name: string, content: Bytes][] = [];
  private readonly titles = new Map<number, string>();
  private expected: { call: number; effect: Partial<Status> }[] = [];
  /** What waits for the world to stop. Each is shown frames until it says that it has seen its own. */
  private arrivals: ((frame: Frame) => boolean)[] = [];
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly listeners: { [E in keyof Events]: Events[E][] } = {
    start: [],
    frame: [],
    status: [],
    opening: [],
    opened: [],
    keeping: [],
    error: [],
  };

  /** With `keepsWork`, the world outlives a crash of its worker, and tells what to keep for a reload. */
  constructor(private readonly keepsWork: boolean) {}

  get isStarted(): boolean {
    return this.thread !== undefined;
  }

  /** The name of the world shown. */
  get title(): string {
    return this.titles.get(this.status?.opening ?? 0) ?? "";
  }

  rename(opening: number, title: string): void {
    this.titles.set(opening, title);
    if (this.status) this.show(this.status);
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
    return this.begin(source);
  }

  async restore(kept: Kept, title: string): Promise<void> {
    await this.begin({ ...kept.start.source, title }, kept);
  }

  /** A part of the world, packed, with the status that it is of. */
  packed(part: Part): Promise<Answer<Bytes>> {
    return this.answer((remote) => remote.packed(part));
  }

  /** Makes a rule file known, and gives the name of its rule. */
  async addRuleFile(fileName: string, content: Bytes): Promise<string> {
    const name = await this.send((remote) => remote.addRuleFile(fileName, content));
    this.ruleFiles.push([fileName, content]);
    return name;
  }

  /** Has the worker pack any change that it was going to pack later. */
  keepNow(): void {
    this.send((remote) => remote.keepNow()).catch(() => undefined);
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

  /** A call whose status is shown before its answer is given, so that the two agree. */
  private async answer<T>(message: (remote: Remote<WorldWorker>) => Promise<Answer<T>>): Promise<Answer<T>> {
    const [answer, calls] = [this.send(message), this.calls];
    this.takeStatus((await answer).status, calls);
    return answer;
  }

  private takeStatus(status: Status, calls: number): void {
    this.expected = this.expected.filter(({ call }) => call > calls);
    this.show(status);
  }

  private async begin(source: Source, kept?: Kept): Promise<string[]> {
    const opening = (this.openings += 1);
    this.titles.set(opening, source.title);
    this.listeners.opening.forEach((listener) => listener(opening, source, !kept));
    const { value, status } = await this.answer((remote) =>
      kept ? remote.restore(kept, opening) : remote.open(source, opening),
    );
    this.listeners.opened.forEach((listener) => listener(source, status));
    return value;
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
      this.takeStatus(news.frame.status, news.frame.calls);
      this.arrivals = this.arrivals.filter((hasArrived) => !hasArrived(news.frame));
      this.listeners.frame.forEach((listener) => listener(news.frame));
    } else if ("keeping" in news) {
      const { opening, run, latest, generation } = news.keeping;
      const start = run?.start ?? this.kept?.kept.start;
      this.kept = start && { kept: { start, latest, generation }, opening };
      this.listeners.keeping.forEach((listener) => listener(news.keeping));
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
    const fail = (error: unknown): void => this.fail(messageOf(error));
    for (const file of this.ruleFiles) this.send((remote) => remote.addRuleFile(...file)).catch(fail);
    // A generation that has to be computed again may be what crashed.
    if (kept)
      this.answer((remote) => remote.restore({ ...kept.kept, generation: undefined }, kept.opening)).catch(
        fail,
      );
  }
}

export function isRunning({ isPlaying, goal }: Status): boolean {
  return isPlaying || goal !== null;
}

/**
 * What a form was asked, and its answer.
 *
 * A panel keeps no copy of what its answer is about. It gives a question the means to look, and the answer goes
 * as soon as that finds something else. So does any task that is still working on it.
 */

import { messageOf } from "../core/errors";
import { type Run, withWorker } from "../core/tasks";
import type { World } from "../core/world";
import { find, make, makeButton, setText } from "../view/dom";
import { sentence } from "../view/words";
import { report } from "./messages";

/** A task that ends sooner shows no progress. */
const QUICK_MILLISECONDS = 250;

const questions = new Set<Question>();

export class Question {
  private readonly stopper = new AbortController();
  private readonly subjects: { look: () => unknown; seen: string }[] = [];
  /** Where the answer goes. A form that only does something has no such place, and is never outdated. */
  private readonly result: Element | null;

  constructor(private readonly form: HTMLFormElement) {
    this.result = form.querySelector(".result");
    if (this.result) questions.add(this);
  }

  get isOpen(): boolean {
    return !this.stopper.signal.aborted;
  }

  /** Has the answer hold only for as long as `look` gives what it gives now. */
  about(look: () => unknown): void {
    this.subjects.push({ look, seen: JSON.stringify(look()) });
  }

  review(): void {
    if (this.subjects.some(({ look, seen }) => JSON.stringify(look()) !== seen)) this.close();
  }

  close(): void {
    if (this.isOpen) this.result?.replaceChildren();
    this.stopper.abort();
    questions.delete(this);
  }

  /** Shows the answer, under a heading that says what it is of. */
  answer(subject: string, ...content: Node[]): void {
    this.show(make("h3", {}, subject), ...content);
  }

  fail(error: unknown): void {
    if (error instanceof DOMException && error.name === "AbortError") return;
    if (this.result) this.show(make("p", { class: "error", role: "alert" }, sentence(messageOf(error))));
    else report(error);
  }

  /** Runs tasks in a worker, with a button to stop them. */
  async run<T>(work: (run: Run) => Promise<T>, describe?: (done: number) => string): Promise<T> {
    this.stopper.signal.throwIfAborted();
    const stop = makeButton(() => this.close(), {}, "Stop");
    const progress = make("span", { class: "note" }, "Working…");
    const timer = setTimeout(() => find(".buttons", this.form).append(stop, progress), QUICK_MILLISECONDS);
    try {
      const tell = (done: number): void => describe && setText(progress, describe(done));
      return await withWorker(work, { signal: this.stopper.signal, progress: tell });
    } finally {
      clearTimeout(timer);
      stop.remove();
      progress.remove();
    }
  }

  private show(...content: Node[]): void {
    this.review();
    if (!this.isOpen) return;
    this.result?.replaceChildren(...content);
    this.result?.scrollIntoView({ block: "nearest" });
  }
}

export function reviewAnswers(): void {
  questions.forEach((question) => question.review());
}

export function setUpQuestions(world: World): void {
  world.on("status", reviewAnswers);
  for (const type of ["input", "change"]) addEventListener(type, reviewAnswers);
}

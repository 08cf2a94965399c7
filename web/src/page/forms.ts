/** Reading forms, and running what they ask for. */

import { messageOf } from "../core/errors";
import type { Bytes, Request } from "../core/records";
import { type Run, withWorker } from "../core/tasks";
import { find, make, makeButton, setText } from "../view/dom";
import { sentence } from "../view/words";
import { report } from "./messages";

/** A task that ends sooner shows no progress. */
const QUICK_MILLISECONDS = 250;

export class Form {
  readonly element: HTMLFormElement;
  private stopper: AbortController | undefined;

  constructor(id: string) {
    this.element = find<HTMLFormElement>(`#${id}`);
  }

  field(name: string): HTMLInputElement {
    return find<HTMLInputElement>(`[name=${name}]`, this.element);
  }

  text(name: string): string {
    return this.field(name).disabled ? "" : this.field(name).value.trim();
  }

  /** The fields of these names, under those names. */
  texts<K extends string>(...names: K[]): Record<K, string> {
    return Object.fromEntries(names.map((name) => [name, this.text(name)])) as Record<K, string>;
  }

  isTicked(name: string): boolean {
    return this.field(name).checked;
  }

  file(name: string): File | undefined {
    return this.field(name).files?.[0];
  }

  /** A division by 100 would not always give the same number, and so the same cells, as the command gets. */
  randomBox(): Request {
    const density = Number(`${this.field("density").valueAsNumber.toFixed(12)}e-2`);
    return { kind: "random", ...this.texts("width", "height", "seed"), density };
  }

  showResult(...content: Node[]): void {
    find(".result", this.element).replaceChildren(...content);
    find(".result", this.element).firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** `work` is given the value of the button that was pressed. */
  onSubmit(work: (button: string) => Promise<void>): void {
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      work(event.submitter?.getAttribute("value") ?? "").catch((error: unknown) => {
        if (error instanceof DOMException && error.name === "AbortError") return;
        if (!this.element.querySelector(".result")) return report(error);
        this.showResult(make("p", { class: "error", role: "alert" }, sentence(messageOf(error))));
      });
    });
  }

  /** Runs tasks in a worker, in place of any that this form began before, with a button to stop them. */
  async run<T>(work: (run: Run) => Promise<T>, describe?: (done: number) => string): Promise<T> {
    this.stopper?.abort();
    const stopper = (this.stopper = new AbortController());
    const stop = makeButton(() => stopper.abort(), {}, "Stop");
    const progress = make("span", { class: "note" }, "Working…");
    const timer = setTimeout(() => find(".buttons", this.element).append(stop, progress), QUICK_MILLISECONDS);
    try {
      const report = (done: number): void => describe && setText(progress, describe(done));
      return await withWorker(work, { signal: stopper.signal, progress: report });
    } finally {
      clearTimeout(timer);
      stop.remove();
      progress.remove();
    }
  }
}

export async function bytesOf(file: Blob): Promise<Bytes> {
  return new Uint8Array(await file.arrayBuffer());
}

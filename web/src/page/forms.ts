/** Reading forms, and running what they ask for. */

import type { Bytes, Request } from "../core/records";
import { find } from "../view/dom";
import { Question } from "./question";

export class Form {
  readonly element: HTMLFormElement;
  private question: Question | undefined;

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

  /** What all the fields hold, to tell when one has changed. */
  values(): string {
    return JSON.stringify([...new FormData(this.element)]);
  }

  /** A division by 100 would not always give the same number, and so the same cells, as the command gets. */
  randomBox(): Request {
    const density = Number(`${this.field("density").valueAsNumber.toFixed(12)}e-2`);
    return { kind: "random", ...this.texts("width", "height", "seed"), density };
  }

  /** Whether the form has an answer that still holds, or is working on one. */
  get isAnswering(): boolean {
    return this.question?.isOpen === true;
  }

  /** `work` is given the value of the button that was pressed. Each question ends the one before it. */
  onSubmit(work: (button: string, question: Question) => Promise<void>): void {
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.question?.close();
      const question = (this.question = new Question(this.element));
      question.about(() => this.values());
      work(event.submitter?.getAttribute("value") ?? "", question).catch((error) => question.fail(error));
    });
  }
}

export async function bytesOf(file: File): Promise<Bytes> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    // A browser calls all of these a matter of permission.
    throw new Error(`${file.name} cannot be read: it is a folder, or has changed or gone; choose it again`);
  }
}

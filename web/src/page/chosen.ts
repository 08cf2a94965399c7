/** A file that a form goes on using, which the user may rewrite meanwhile. */

import type { Bytes } from "../core/records";
import { find, setText } from "../view/dom";
import { bytesOf } from "./forms";
import { report } from "./messages";
import { reviewAnswers } from "./question";

export interface Chosen {
  name: string;
  content: Bytes;
}

export class ChosenFile {
  /** A count that rises whenever another file is chosen, or none. */
  changes = 0;
  private chosen: { reading: Promise<Chosen>; file?: File } | undefined;
  private readonly usual: string;

  /** `element` holds a picker, a place for the file's name, and a button to do without it. */
  constructor(
    private readonly element: HTMLElement,
    private readonly onChoice?: () => void,
  ) {
    const picker = find<HTMLInputElement>("input", element);
    this.usual = find("output", element).textContent;
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) this.choose(picker.files[0]);
      // The same file may be chosen again.
      picker.value = "";
    });
    find("button", element).addEventListener("click", () => this.clear());
  }

  get isChosen(): boolean {
    return this.chosen !== undefined;
  }

  choose(file: File | Chosen): void {
    if (file instanceof File) {
      const reading = bytesOf(file).then((content) => ({ name: file.name, content }));
      reading.catch(report);
      this.chosen = { reading, file };
    } else {
      this.chosen = { reading: Promise.resolve(file) };
    }
    this.onChoice?.();
    this.show(file.name);
  }

  clear(): void {
    this.chosen = undefined;
    this.show(this.usual);
  }

  /** The file, if one is chosen. Of one that has changed, a browser gives nothing, or only as much as there was. */
  async read(): Promise<Chosen | undefined> {
    if (!this.chosen) return undefined;
    const { reading, file } = this.chosen;
    const [chosen, again] = [await reading, file && (await bytesOf(file).catch(() => null))];
    const isSame = (bytes: Bytes): boolean =>
      bytes.length === chosen.content.length && bytes.every((byte, index) => byte === chosen.content[index]);
    if (again === null || (again && !isSame(again)))
      throw new Error(`${chosen.name} has changed since it was chosen; choose it again`);
    return chosen;
  }

  private show(name: string): void {
    this.changes += 1;
    setText(find("output", this.element), name);
    find("button", this.element).hidden = !this.chosen;
    reviewAnswers();
  }
}

/** The Saved panel: the list of the visitor's worlds, and word of any that could not be stored. */

import { messageOf } from "../core/errors";
import type { Preview } from "../core/records";
import { withWorker } from "../core/tasks";
import type { World } from "../core/world";
import type { Entry } from "../saved/entry";
import { Shelf } from "../saved/shelf";
import { addPreview, keptOf, type Listed, onChange, type Parts } from "../saved/store";
import { find, findAll, make, makeButton, setText } from "../view/dom";
import { count, sentence } from "../view/words";
import { iconButton } from "./icons";
import { clearMessages, note, report } from "./messages";
import { download, fileName } from "./output";
import { isShown, onShow, showPanel, turnToCells } from "./panels";

/** A small pattern gets room around it, so that a single cell does not fill its thumbnail. */
const FEWEST_DOTS = 8;
const INK = [20, 160, 130];

function thumbnail({ columns, shades }: Pick<Preview, "columns" | "shades">): HTMLElement {
  const rows = shades.length / columns;
  const side = Math.max(FEWEST_DOTS, columns, rows);
  const canvas = make("canvas", { width: String(side), height: String(side), "aria-hidden": "true" });
  const image = new ImageData(Uint8ClampedArray.from(shades.flatMap((shade) => [...INK, shade])), columns);
  canvas.getContext("2d")?.putImageData(image, (side - columns) >> 1, (side - rows) >> 1);
  return canvas;
}

function details({ preview, generation, isEdited, changed }: Listed["summary"]): string[] {
  const time = new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const lines = [
    [preview?.rule, generation && `gen. ${count(generation)}`],
    [isEdited && "Edited", time],
  ];
  return lines.map((parts) => parts.filter(Boolean).join(" · "));
}

/** Puts a world's picture and words on the button that opens it. */
function describe(open: HTMLElement, { name, summary }: Listed, isCurrent: boolean): void {
  const lines = details(summary).map((line) => make("small", {}, line));
  const picture = thumbnail(summary.preview ?? { columns: 1, shades: [0] });
  open.replaceChildren(picture, make("span", {}, make("b", {}, name), ...lines));
  open.setAttribute("aria-current", String(isCurrent));
}

class SavedPanel {
  private readonly list = find("#saved-list");
  private listed: Listed[] = [];
  /** A row lasts as long as its world's name, so that a new picture loses no click, focus or field. */
  private rows = new Map<string, HTMLElement>();
  private refreshes = 0;
  private readonly previewed = new Set<string>();
  private deleted: Parts[] = [];

  constructor(private readonly shelf: Shelf) {
    const unedited = (): string[] =>
      this.listed.flatMap(({ summary: { id, isEdited } }) =>
        isEdited || id === shelf.current?.id ? [] : [id],
      );
    find("#tidy").addEventListener("click", () => void this.delete(unedited()).catch(report));
    find("#deleted button").addEventListener("click", () => void this.putBack().catch(report));
  }

  async refresh(): Promise<void> {
    if (!isShown("saved")) return;
    const refresh = (this.refreshes += 1);
    let failure = this.shelf.refused[0]?.failure ?? (await this.shelf.migration);
    const listed = await this.shelf.list().catch((error: unknown) => {
      failure = error;
      return [];
    });
    if (refresh !== this.refreshes) return;
    setText(find("#saved-failure"), failure === undefined ? "" : sentence(messageOf(failure)));
    find("#none-saved").hidden = listed.length > 0 || failure !== undefined;
    this.show(listed);
    await this.addPreviews();
  }

  private show(listed: Listed[]): void {
    const current = this.shelf.current?.id;
    const rows = listed.map((world): [string, HTMLElement] => {
      const key = JSON.stringify([world.summary.id, world.name]);
      const row = this.rows.get(key) ?? this.row(world);
      describe(find(".open", row), world, world.summary.id === current);
      return [key, row];
    });
    [this.listed, this.rows] = [listed, new Map(rows)];
    const wanted = [...this.rows.values()];
    for (const row of findAll("li", this.list)) if (!wanted.includes(row)) row.remove();
    wanted.forEach((row, index) => {
      if (this.list.children[index] !== row) this.list.insertBefore(row, this.list.children[index] ?? null);
    });
    find("#tidy").hidden = listed.every(({ summary: { id, isEdited } }) => isEdited || id === current);
  }

  private row({ name, summary }: Listed): HTMLElement {
    const reopen = (): void => {
      clearMessages();
      turnToCells();
      this.shelf.reopen(summary.id).catch(report);
    };
    const open = makeButton(reopen, { class: "open" });
    const buttons = [
      iconButton("rename", `Rename ${name}`, () => this.askName(open, summary.id, name)),
      iconButton("download", `Export ${name}`, () => void this.export(summary.id).catch(report)),
      iconButton("trash", `Delete ${name}`, () => void this.delete([summary.id]).catch(report)),
    ];
    return make("li", {}, open, make("div", {}, ...buttons));
  }

  /** Puts a field in place of a row's name. Enter or leaving it takes the name, and Escape drops it. */
  private askName(open: HTMLElement, id: string, name: string): void {
    if (open.hidden) return;
    const field = make("input", { "aria-label": "Name", value: name, enterkeyhint: "done" });
    field.addEventListener("keydown", (event) => {
      if (event.key === "Escape") field.value = name;
      else if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      find("#saved-heading").focus({ preventScroll: true });
    });
    field.addEventListener("blur", () => {
      const typed = field.value.trim();
      [field.hidden, open.hidden] = [true, false];
      setTimeout(() => field.remove());
      if (typed && typed !== name) this.shelf.rename(id, typed).catch(report);
    });
    open.hidden = true;
    open.after(field);
    field.focus();
    field.select();
  }

  private async export(id: string): Promise<void> {
    const parts = await this.shelf.read(id);
    const { bytes, format } = await withWorker((run) => run("exportKept", keptOf(parts)));
    download(fileName(parts.name, format), new Blob([bytes]));
  }

  private async delete(ids: string[]): Promise<void> {
    const outcomes = await Promise.allSettled(ids.map((id) => this.shelf.delete(id)));
    const deleted = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
    if (deleted.length > 0) this.showDeleted([...this.deleted, ...deleted]);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  private async putBack(): Promise<void> {
    for (const parts of this.deleted) await this.shelf.putBack(parts);
    this.showDeleted([]);
  }

  /** What has been deleted can be put back until the panel is opened afresh. */
  showDeleted(deleted: Parts[]): void {
    this.deleted = deleted;
    find("#deleted").hidden = deleted.length === 0;
    setText(
      find("#deleted p"),
      `Deleted ${deleted.length > 1 ? `${deleted.length} worlds` : deleted[0]?.name}.`,
    );
  }

  /** The worlds of release 372af11 have no thumbnails until they are first listed. */
  private async addPreviews(): Promise<void> {
    const lacking = this.listed.filter(({ summary }) => !summary.preview && !this.previewed.has(summary.id));
    lacking.forEach(({ summary }) => this.previewed.add(summary.id));
    for (const { summary } of lacking) {
      const kept = keptOf(await this.shelf.read(summary.id));
      // A world that cannot be made says why when it is opened.
      const preview = await withWorker((run) => run("preview", kept)).catch(() => undefined);
      if (preview) await addPreview(summary, preview).then(() => this.refresh());
    }
  }
}

export function setUpSaved(world: World): Shelf {
  const [badge, reported] = [find("#unsaved"), new WeakSet<Entry>()];
  const refresh = (): void => void panel.refresh().catch(report);
  const changed = (): void => {
    const { current, refused } = shelf;
    badge.hidden = refused.length === 0;
    for (const entry of refused.filter((entry) => entry.isEdited && !reported.has(entry))) {
      reported.add(entry);
      const [subject, first] =
        entry === current ? ["this world", ""] : [`“${entry.name}”`, "undo back to it and "];
      report(
        `${subject} is not saved: ${messageOf(entry.failure)}. To keep it, ${first}save a file under Files`,
      );
    }
    refresh();
  };
  const copied = (): void =>
    note("your changes go to a copy, since this world is stored with other edits or is open in another tab");
  const shelf = new Shelf(world, { changed, copied });
  const panel = new SavedPanel(shelf);
  badge.addEventListener("click", () => showPanel("saved"));
  onShow("saved", () => {
    panel.showDeleted([]);
    refresh();
  });
  onChange(refresh);
  return shelf;
}

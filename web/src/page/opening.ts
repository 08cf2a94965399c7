/** Opening worlds: from the picker, a drop, the clipboard or the text field. */

import type { Source } from "../core/records";
import type { World } from "../core/world";
import { find, prefersReducedMotion } from "../view/dom";
import type { Editor } from "./editor";
import { bytesOf, Form } from "./forms";
import { isTyping } from "./keys";
import { note, report, warn } from "./messages";
import { turnToCells } from "./panels";

export function builtIn(name: string, title: string): Source {
  return { title, request: { kind: "builtIn", name } };
}

/**
 * Shows a world with its warnings. After an error the last one is still there. Gives false if another world
 * was asked for meanwhile, to which any further call would go.
 */
export async function open(world: World, source: Source, plays = false): Promise<boolean> {
  const [warnings, opening] = [world.open(source), world.openings];
  warn(await warnings);
  if (opening !== world.openings) return false;
  if (plays && !prefersReducedMotion.matches) world.act("play");
  return true;
}

/** The fields under "How to read". Settings that are out of sight must not change how a file is read. */
function readingOptions<K extends string>(...names: K[]): Partial<Record<K, string>> {
  return find<HTMLDetailsElement>("#reading").open ? new Form("reading-form").texts(...names) : {};
}

export async function place(world: World, { request, content }: Source): Promise<void> {
  world.act("pause");
  const options = { ...request, ...readingOptions("rule") };
  warn(await world.call("pickUp", options, content ?? new Uint8Array()));
  note("click to place it, or use the arrow keys and Enter");
  turnToCells();
}

function ofText(text: string): Source {
  const content = new TextEncoder().encode(text);
  return { title: "Pasted pattern", request: { name: "the pasted text" }, content };
}

export function setUpOpening(world: World, editor: Editor): void {
  const [form, reading] = [new Form("open-form"), new Form("reading-form")];
  let latest: Source | undefined;

  const read = async (source: Source): Promise<void> => {
    latest = source;
    const options = readingOptions("format", "rule", "edges", "width", "height", "member");
    await open(world, { ...source, request: { ...source.request, ...options } });
  };

  const readFiles = async (files: File[]): Promise<void> => {
    const rules = files.filter(({ name }) => /\.rule$/i.test(name));
    const [pattern, another] = files.filter((file) => !rules.includes(file));
    if (another)
      throw new Error("that is several patterns; open one at a time, with any .rule files that it needs");
    const names = rules.map(({ name }) => name.slice(0, -".rule".length));
    for (const [index, rule] of rules.entries())
      await world.addRuleFile(names[index] ?? "", await bytesOf(rule));
    if (pattern)
      await read({ title: pattern.name, request: { name: pattern.name }, content: await bytesOf(pattern) });
    else if (rules.length > 0) note(`patterns and the World panel can now use the rule ${names.join(", ")}`);
  };

  const picker = form.field("files");
  picker.addEventListener("change", () => {
    readFiles([...(picker.files ?? [])]).catch(report);
    // The same file may be chosen again.
    picker.value = "";
  });
  form.onSubmit(async (button) => {
    const source = ofText(form.field("text").value);
    await (button === "place" ? place(world, source) : read(source));
  });
  reading.onSubmit(async () => {
    if (!latest) throw new Error("no file has been chosen yet");
    await read(latest);
  });

  const receive = (event: Event, data: DataTransfer | null, places: boolean): void => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    if (files.length === 0 && (!text || isTyping(event))) return;
    event.preventDefault();
    if (files.length > 0) readFiles(files).catch(report);
    else (places ? place(world, ofText(text ?? "")) : read(ofText(text ?? ""))).catch(report);
  };
  const isForPicker = ({ target }: Event): boolean =>
    target instanceof Element && target.matches("input[type=file]");
  addEventListener("paste", (event) => {
    // Until a copy has ended, the clipboard holds what was there before it.
    if (editor.isCopying && !isTyping(event)) editor.act("paste");
    else receive(event, event.clipboardData, editor.tool !== "pan");
  });
  addEventListener("dragover", (event) => {
    const isForPage =
      !isForPicker(event) && (!isTyping(event) || event.dataTransfer?.types.includes("Files"));
    document.body.classList.toggle("dropping", isForPage === true);
    if (isForPage) event.preventDefault();
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!isForPicker(event)) receive(event, event.dataTransfer, false);
  });
}

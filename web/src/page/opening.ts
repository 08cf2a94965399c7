/** Opening worlds: from the picker, a drop, the clipboard or the text field. */

import type { Source } from "../core/records";
import type { World } from "../core/world";
import { find, prefersReducedMotion } from "../view/dom";
import type { Editor } from "./editor";
import { bytesOf, Form } from "./forms";
import { isTyping } from "./keys";
import { linkedSource } from "./link";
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

/** A pattern as text, or a link to one. */
function ofText(text: string): Source {
  const linked = /^https?:\/\/\S+$/i.test(text.trim()) ? linkedSource(text.trim()) : undefined;
  const content = new TextEncoder().encode(text);
  return linked ?? { title: "Pasted pattern", request: { name: "the pasted text" }, content };
}

export async function placeText(world: World, text: string): Promise<void> {
  await place(world, ofText(text));
}

/** A rule file may have any name, as one that a browser has saved as Fade.rule.txt does. */
async function isRuleFile(file: File): Promise<boolean> {
  if (/\.rule(\.txt|\.gz)?$/i.test(file.name)) return true;
  const text = new TextDecoder().decode(await bytesOf(new File([file.slice(0, 1 << 20)], file.name)));
  return isRuleText(text);
}

/** A pattern's own file may carry a rule too, before its header or after its cells. */
function isRuleText(text: string): boolean {
  const first = text.split(/[\r\n]/).find((line) => line.trim() && !line.startsWith("#"));
  return first?.trim().startsWith("@RULE") === true && !/^\s*x\s*=\s*\d/im.test(text);
}

export function setUpOpening(world: World, editor: Editor): void {
  const [form, reading] = [new Form("open-form"), new Form("reading-form")];
  let latest: Source | undefined;

  const read = async (source: Source): Promise<void> => {
    latest = source;
    const options = readingOptions("format", "rule", "edges", "width", "height", "member");
    await open(world, { ...source, request: { ...source.request, ...options } });
  };

  const addRules = async (files: File[]): Promise<void> => {
    const names = [];
    for (const file of files) names.push(await world.addRuleFile(file.name, await bytesOf(file)));
    note(`patterns and the World panel can now use the rule ${names.join(", ")}`);
  };

  const readFiles = async (files: File[]): Promise<void> => {
    const kinds = await Promise.all(files.map(isRuleFile));
    const [rules, [pattern, another]] = [
      files.filter((_, index) => kinds[index]),
      files.filter((_, index) => !kinds[index]),
    ];
    if (another)
      throw new Error("that is several patterns; open one at a time, with any .rule files that it needs");
    if (rules.length > 0) await addRules(rules);
    if (pattern)
      await read({ title: pattern.name, request: { name: pattern.name }, content: await bytesOf(pattern) });
  };

  const readText = async (text: string, places: boolean): Promise<void> => {
    if (isRuleText(text)) await addRules([new File([text], "the pasted text")]);
    else await (places ? placeText(world, text) : read(ofText(text)));
  };

  const picker = form.field("files");
  picker.addEventListener("change", () => {
    readFiles([...(picker.files ?? [])]).catch(report);
    // The same file may be chosen again.
    picker.value = "";
  });
  form.onSubmit((button) => readText(form.field("text").value, button === "place"));
  reading.onSubmit(async () => {
    if (!latest) throw new Error("no file has been chosen yet");
    await read(latest);
  });

  const receive = (event: Event, data: DataTransfer | null, places: boolean): void => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    if (files.length === 0 && (!text || isTyping(event))) return;
    event.preventDefault();
    if (files.length > 0) readFiles(files).catch(report);
    else readText(text ?? "", places).catch(report);
  };
  addEventListener("paste", (event) => {
    // Until a copy has ended, the clipboard holds what was there before it.
    if (editor.isCopying && !isTyping(event)) editor.act("paste");
    else receive(event, event.clipboardData, editor.tool !== "pan");
  });
  addEventListener("dragover", (event) => {
    const isForPage = !isTyping(event) || event.dataTransfer?.types.includes("Files") === true;
    document.body.classList.toggle("dropping", isForPage && !event.defaultPrevented);
    if (isForPage) event.preventDefault();
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    // A panel may have taken the drop for itself.
    if (!event.defaultPrevented) receive(event, event.dataTransfer, false);
  });
}

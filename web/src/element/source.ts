/** The world that a `<life-viewer>`'s attributes and text ask for. */

import type { Bytes, Request, Source } from "../core/records";
import { freshSeed } from "../core/seeds";

async function download(url: string): Promise<Bytes> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`${url}: it could not be downloaded (${response?.status ?? "no answer"})`);
  return new Uint8Array(await response.arrayBuffer());
}

/** The page's own indentation is no part of a picture. */
function unindented(text: string): string {
  const lines = text.replace(/^[ \t]*\n|\n[ \t]*$/g, "").split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const indent = indents.reduce((least, own) => Math.min(least, own), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

export async function sourceOf(element: HTMLElement): Promise<Source> {
  const text = (name: string): string => element.getAttribute(name) ?? "";
  const [width = "", height = ""] = text("size").split(/[x×]/i);
  const chance = (name: string): number | undefined => {
    if (!text(name)) return undefined;
    const value = Number(text(name).replace(/%$/, "e-2"));
    if (Number.isNaN(value)) throw new Error(`${name} takes a chance from 0 to 1, such as 0.35`);
    return value;
  };
  const seed = { seed: text("seed") || freshSeed(), isSeedFresh: !text("seed") };
  const draws = { synchrony: chance("synchrony"), noise: chance("noise"), ...seed };
  const request: Request = { rule: text("rule"), edges: text("edges"), width, height, ...draws };
  if (element.hasAttribute("random")) {
    return { title: "", request: { ...request, kind: "random", density: chance("random") ?? 0.5 } };
  }
  if (text("pattern")) return { title: "", request: { ...request, kind: "builtIn", name: text("pattern") } };
  const content = text("src")
    ? await download(text("src"))
    : new TextEncoder().encode(unindented(element.textContent));
  return { title: "", request: { ...request, name: text("src") || "the viewer's text" }, content };
}

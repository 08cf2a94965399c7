/** The world that a `<life-viewer>`'s attributes and text ask for. */

import { freshSeed, parseChance } from "../core/chance";
import { fetchBytes } from "../core/download";
import type { Request, Source } from "../core/records";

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
  const chance = (name: string): number | undefined =>
    text(name) ? parseChance(text(name), name) : undefined;
  const seed = { seed: text("seed") || freshSeed(), isSeedFresh: !text("seed") };
  const draws = { synchrony: chance("synchrony"), noise: chance("noise"), ...seed };
  const request: Request = { rule: text("rule"), edges: text("edges"), width, height, ...draws };
  if (element.hasAttribute("random")) {
    return { title: "", request: { ...request, kind: "random", density: chance("random") ?? 0.5 } };
  }
  if (text("pattern")) return { title: "", request: { ...request, kind: "builtIn", name: text("pattern") } };
  const content = text("src")
    ? await fetchBytes(text("src"), `${text("src")}: it`)
    : new TextEncoder().encode(unindented(element.textContent));
  return { title: "", request: { ...request, name: text("src") || "the viewer's text" }, content };
}

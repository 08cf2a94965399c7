/** Links that hold a world in their fragment, which a browser sends to no server. */

import type { Bytes, Source } from "../core/records";
import type { World } from "../core/world";
import { make } from "../view/dom";
import { Form } from "./forms";
import { note } from "./messages";
import { builtIn } from "./opening";
import { copyText } from "./output";

/** The most bytes of a world in a link. Mail and forums break longer links. */
const LARGEST_WORLD = 12_000;

/** The world in the address, if there is one. */
export function linkedSource(): Source | undefined {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [pattern, text] = [fields.get("pattern"), fields.get("world")];
  // A later release may give an unknown key a meaning, which would change the world that the link opens.
  const unknown = [...fields.keys()].find((key) => !["pattern", "world", "title"].includes(key));
  if (unknown && (pattern ?? text)) throw new Error(`this link’s “${unknown}” is not understood`);
  if (pattern) return builtIn(pattern, pattern);
  if (text === null) return undefined;
  if (!/^([\w-]{4})*([\w-]{2,3})?$/.test(text))
    throw new Error("this link is damaged; ask for the whole of it");
  const bytes = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const content = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  return { title: fields.get("title") ?? "Shared pattern", request: { name: "the link" }, content };
}

function linkTo(packed: Uint8Array, title: string): string {
  const base64 = btoa(String.fromCharCode(...packed));
  const world = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${new URLSearchParams({ title, world }).toString()}`, location.href).href;
}

function embedding(pattern: string): string {
  const script = make("script", { type: "module", src: new URL("life-viewer.js", location.href).href });
  const viewer = make("life-viewer" as "div", {}, `\n${pattern}`);
  // eslint-disable-next-line no-restricted-properties -- Reading it escapes the pattern's text.
  return `${script.outerHTML}\n${viewer.outerHTML}`;
}

export function setUpLinks(world: World): void {
  const form = new Form("link-form");
  form.onSubmit(async (kind) => {
    const packed = await world.call("world", false);
    if (packed.length > LARGEST_WORLD)
      throw new Error("this world is too large to share as text; save it as a file");
    let text = linkTo(packed, world.status?.title ?? "");
    if (kind === "embed") {
      const unpacked = new Blob([packed as Bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      text = embedding(await new Response(unpacked).text());
    }
    form.showResult(make("textarea", { readonly: "", rows: "3", "aria-label": "To share" }, text));
    if (await copyText(text)) note("copied");
  });
}

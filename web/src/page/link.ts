/** Links that hold a world in their fragment, which a browser sends to no server. */

import type { Source } from "../core/records";

/** The world in an address, if it has one. */
export function linkedSource(address: string): Source | undefined {
  const fields = new URLSearchParams(/#(.*)/.exec(address)?.[1]);
  const [pattern, text] = [fields.get("pattern"), fields.get("world")];
  // A later release may give an unknown key a meaning, which would change the world that the link opens.
  const unknown = [...fields.keys()].find((key) => !["pattern", "world", "title"].includes(key));
  if (unknown && (pattern ?? text)) throw new Error(`this link’s “${unknown}” is not understood`);
  if (pattern) return { title: pattern, request: { kind: "builtIn", name: pattern } };
  if (text === null) return undefined;
  if (!/^([\w-]{4})*([\w-]{2,3})?$/.test(text))
    throw new Error("this link is damaged; ask for the whole of it");
  const bytes = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const content = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  return { title: fields.get("title") ?? "Shared pattern", request: { name: "the link" }, content };
}

export function linkTo(packed: Uint8Array, title: string): string {
  const base64 = btoa(String.fromCharCode(...packed));
  const world = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${new URLSearchParams({ title, world }).toString()}`, location.href).href;
}

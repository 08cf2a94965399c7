/** Sharing the world as a link, or as HTML. */

import type { Bytes } from "../core/records";
import type { World } from "../core/world";
import { make } from "../view/dom";
import { count } from "../view/words";
import { Form } from "./forms";
import { linkTo } from "./link";
import { note } from "./messages";
import { copyText } from "./output";
import type { Question } from "./question";

/** The most bytes of a world in a link. Mail and forums break longer links. */
const LARGEST_WORLD = 12_000;

/** The RLE or macrocell inside a packed world. */
function unpackedText(packed: Bytes): Promise<string> {
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function embedding(pattern: string): string {
  const script = make("script", { type: "module", src: new URL("life-viewer.js", location.href).href });
  const viewer = make("life-viewer" as "div", {}, `\n${pattern}`);
  // eslint-disable-next-line no-restricted-properties -- Reading it escapes the pattern's text.
  return `${script.outerHTML}\n${viewer.outerHTML}`;
}

export function setUpSharing(world: World): void {
  const share = async (kind: string, question: Question): Promise<string> => {
    // What is shared is one generation, which is to stay in view.
    world.act("pause");
    question.about(() => world.status?.opening);
    const [{ value: packed, status }, { title }] = [await world.packed("shown"), world];
    question.about(() => [world.title, world.status?.revision, world.status?.generation]);
    if (packed.length > LARGEST_WORLD)
      throw new Error("this world is too large to share as text; save it as a file");
    const text = kind === "embed" ? embedding(await unpackedText(packed)) : linkTo(packed, title);
    const box = make("textarea", { readonly: "", rows: "3", "aria-label": "To share" }, text);
    question.answer(`${title}, at generation ${count(status.generation)}`, box);
    return text;
  };
  new Form("link-form").onSubmit(async (kind, question) => {
    if (await copyText(share(kind, question))) note("copied");
  });
}

/** Saving the world as a pattern or a picture. */

import type { Drawing } from "../core/records";
import type { World } from "../core/world";
import { Form } from "./forms";
import { note, warn } from "./messages";
import { copyText, download } from "./output";
import { isDark } from "./theme";

/** The extensions that are not their format's name. */
const EXTENSIONS: Record<string, string | undefined> = {
  life105: "lif",
  life106: "lif",
  text: "txt",
  bits: "txt",
  apgcode: "txt",
  summary: "txt",
  packed: "bin",
};
const BINARY = ["packed", "npy", "pbm"];

function fileName({ status }: World, extension: string): string {
  const title = (status?.title ?? "").replace(/(\.\w+){1,2}$/, "").toLowerCase();
  const stem = title.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "pattern";
  return `${stem}.${extension}`;
}

export function setUpSaving(world: World): void {
  const save = new Form("save-form");
  save.onSubmit(async (button) => {
    const format = save.text("format");
    if (button === "copy" && BINARY.includes(format))
      throw new Error("that format is not text; save it as a file");
    const packed = await world.call("world", save.text("cells") === "selection");
    const { bytes, warnings } = await save.run((run) => run("export", packed, format));
    const [name, content] = [fileName(world, EXTENSIONS[format] ?? format), new Blob([bytes])];
    warn(warnings);
    if (button === "copy") {
      if (!(await copyText(await content.text())))
        throw new Error("the browser refused the clipboard; save a file");
      note("copied");
    } else if (save.isTicked("gzip")) {
      const packing = content.stream().pipeThrough(new CompressionStream("gzip"));
      download(`${name}.gz`, await new Response(packing).blob());
    } else {
      download(name, content);
    }
  });

  const picture = new Form("picture-form");
  picture.onSubmit(async (type) => {
    const content = new Uint8Array(await world.call("world", save.text("cells") === "selection"));
    const timing = picture.texts("generations", "every", "frameRate");
    const animation = type === "gif" && { isAnimated: true, ...timing };
    const drawing: Drawing = { isDark: isDark(), ...picture.texts("cellSize"), ...animation };
    const bytes = await picture.run(
      (run) => run("picture", { request: { name: "the world" }, content }, drawing),
      (share) => `${Math.round(100 * share)}%`,
    );
    download(fileName(world, type), new Blob([bytes], { type: `image/${type}` }));
  });
}

/** The Exercises panel: the right output for each of the two, and a check of a student's. */

import sample from "../../../samples/garden?url";
import type { Export, Source } from "../core/records";
import type { World } from "../core/world";
import { find, make, makeButton } from "../view/dom";
import { sentence } from "../view/words";
import { explanation } from "./diagnosis";
import { bytesOf, Form } from "./forms";
import { note } from "./messages";
import { open } from "./opening";
import { copyText, download } from "./output";
import { turnToCells } from "./panels";

/** Longer rows get letters small enough for the 80 of the first exercise to fit. */
const WIDEST_ROW = 42;

function printout({ bytes, warnings }: Export): HTMLElement[] {
  const text = new TextDecoder().decode(bytes);
  const width = text.indexOf("\n") > WIDEST_ROW ? "wide" : "";
  const attributes = { tabindex: "0", role: "group", "aria-label": "Output", class: width };
  const tell = (isCopied: boolean): void => note(isCopied ? "copied" : "the browser refused the clipboard");
  const copy = makeButton(() => void copyText(text).then(tell), {}, "Copy");
  const save = makeButton(() => download("expected.txt", new Blob([bytes])), {}, "Save");
  return [
    ...warnings.map((warning) => make("p", { class: "warning" }, sentence(warning))),
    make("pre", attributes, text),
    make("div", { class: "buttons" }, copy, save),
  ];
}

export function setUpExercises(world: World): void {
  const [packed, torus, check] = [new Form("packed-form"), new Form("torus-form"), new Form("check-form")];

  const packedStart = async (): Promise<Source> => {
    const file = packed.file("file");
    const name = file?.name ?? "The sample garden";
    const content = await bytesOf(file ?? (await (await fetch(sample)).blob()));
    return { title: name, request: { name, edges: "dead", width: "80", height: "40" }, content };
  };
  const torusStart = (): Source => ({
    title: `Random torus, seed ${torus.text("seed")}`,
    request: torus.randomBox(),
  });

  const exercise = (form: Form, start: () => Source | Promise<Source>, format: string): void =>
    form.onSubmit(async (button) => {
      const source = await start();
      if (button === "watch") return open(world, source, true).then(turnToCells);
      const generations = form.text("generations");
      const each = form === torus && torus.isTicked("each");
      form.showResult(...printout(await form.run((run) => run("print", source, generations, format, each))));
    });
  exercise(packed, packedStart, "text");
  exercise(torus, torusStart, "bits");

  find<HTMLAnchorElement>("#sample").href = sample;

  // A verdict is of the inputs as they were.
  for (const form of [packed, torus, check]) form.element.addEventListener("input", () => check.showResult());
  // Of the text and the file, whichever was given last is the output.
  check.field("output").addEventListener("input", () => (check.field("file").value = ""));
  check.field("file").addEventListener("change", () => (check.field("output").value = ""));
  check.onSubmit(async () => {
    const output = await bytesOf(check.file("file") ?? new Blob([check.field("output").value]));
    const from = check.text("start");
    const [form, start] =
      from === "packed" ? [packed, await packedStart()] : from === "torus" ? [torus, torusStart()] : [];
    const generations = check.text("generations") || (form?.text("generations") ?? "");
    const content = start && (start.content ?? new Uint8Array());
    const diagnosis = await check.run((run) =>
      run("check", output, start?.request ?? { edges: from }, content, generations, check.isTicked("strict")),
    );
    check.showResult(...explanation(diagnosis));
  });
}

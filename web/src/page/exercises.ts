/** The Exercises panel: the right output for each of the two, and a check of a student's. */

import sample from "../../../samples/garden?url";
import { fetchBytes } from "../core/download";
import type { Export, Source } from "../core/records";
import type { World } from "../core/world";
import { find, make, makeButton } from "../view/dom";
import { sentence } from "../view/words";
import { type Chosen, ChosenFile } from "./chosen";
import { explanation } from "./diagnosis";
import { Form } from "./forms";
import { note } from "./messages";
import { open } from "./opening";
import { copyText, download } from "./output";
import { turnToCells } from "./panels";

/** Longer rows get letters small enough for the 80 of the first exercise to fit. */
const WIDEST_ROW = 42;
const PACKED = { bytes: 400, edges: "dead", width: "80", height: "40" };

/** The contents that Watch has opened, which are the exercise's own already. */
const watched = new WeakSet<Uint8Array>();

/** One of the two exercises. */
interface Exercise {
  form: Form;
  format: string;
  start: () => Promise<Source>;
  /** All that its start and its generation depend on. */
  inputs: () => unknown;
}

function printout({ bytes, warnings }: Export): HTMLElement[] {
  const text = new TextDecoder().decode(bytes);
  const width = text.indexOf("\n") > WIDEST_ROW ? "wide" : "";
  const attributes = { tabindex: "0", role: "group", "aria-label": "Output", class: width };
  const tell = (isCopied: boolean): void => note(isCopied ? "copied" : "the browser refused the clipboard");
  const copy = makeButton(() => void copyText(Promise.resolve(text)).then(tell), {}, "Copy");
  const save = makeButton(() => download("expected.txt", new Blob([bytes])), {}, "Save");
  return [
    ...warnings.map((warning) => make("p", { class: "warning" }, sentence(warning))),
    make("pre", attributes, text),
    make("div", { class: "buttons" }, copy, save),
  ];
}

function packedExercise(file: ChosenFile): Exercise {
  const [form, { edges, width, height }] = [new Form("packed-form"), PACKED];
  const start = async (): Promise<Source> => {
    const chosen = await file.read();
    const { name, content } = chosen ?? {
      name: "The sample garden",
      content: await fetchBytes(sample, "the sample"),
    };
    return { title: name, request: { name, edges, width, height }, content };
  };
  return { form, format: "text", start, inputs: () => [form.values(), file.changes] };
}

function torusExercise(): Exercise {
  const form = new Form("torus-form");
  const start = (): Promise<Source> => {
    const request = form.randomBox();
    return Promise.resolve({
      title: `Random ${request.width}×${request.height} torus, seed ${request.seed}`,
      request,
    });
  };
  return { form, format: "bits", start, inputs: () => form.values() };
}

function setUpPrinting(world: World, { form, format, start, inputs }: Exercise): void {
  form.onSubmit(async (button, question) => {
    question.about(inputs);
    const source = await start();
    if (button === "watch") {
      if (source.content) watched.add(source.content);
      return open(world, source, true).then(turnToCells);
    }
    const [generations, each] = [form.text("generations"), format === "bits" && form.isTicked("each")];
    const printed = await question.run((run) => run("print", source, generations, format, each));
    const when = `${each ? "generations 0 to" : "generation"} ${generations || 0}`;
    question.answer(`${source.title}, ${when}`, ...printout(printed));
  });
}

function setUpChecking(form: Form, file: ChosenFile, exercises: Record<string, Exercise | undefined>): void {
  const output = async (): Promise<Chosen> => {
    const chosen = await file.read();
    if (!chosen && form.isTicked("strict"))
      throw new Error(
        "pasting changes line ends, so the exact bytes can be checked only in a file; choose one",
      );
    return (
      chosen ?? { name: "The pasted output", content: new TextEncoder().encode(form.field("output").value) }
    );
  };
  form.onSubmit(async (_, question) => {
    const [from, isStrict] = [form.text("start"), form.isTicked("strict")];
    const exercise = exercises[from];
    question.about(() => [file.changes, exercise?.inputs()]);
    const [{ name, content }, start] = await Promise.all([output(), exercise?.start()]);
    const generations = form.text("generations") || (exercise?.form.text("generations") ?? "");
    const cells = start && (start.content ?? new Uint8Array());
    const diagnosis = await question.run((run) =>
      run("check", content, start?.request ?? { edges: from }, cells, generations, isStrict),
    );
    const against =
      start?.title.replace(/^(The|Random) /, (word) => word.toLowerCase()) ?? "its own first picture";
    question.answer(`${name}, against ${against}`, ...explanation(diagnosis));
  });
}

export function setUpExercises(world: World): void {
  const check = new Form("check-form");
  const start = new ChosenFile(find("#packed-form .chosen"));
  // Of the text and the file, whichever was given last is the output.
  const output = new ChosenFile(find("#check-form .chosen"), () => (check.field("output").value = ""));
  check.field("output").addEventListener("input", () => output.isChosen && output.clear());

  const exercises = { packed: packedExercise(start), torus: torusExercise() };
  for (const exercise of Object.values(exercises)) setUpPrinting(world, exercise);
  setUpChecking(check, output, exercises);
  find<HTMLAnchorElement>("#sample").href = sample;

  // The first exercise is of the latest 400-byte file, wherever that was opened.
  world.on("opened", ({ title, content }, { rule, edges, width, height }) => {
    const isPacked =
      rule === "B3/S23" &&
      [edges, width, height].join() === [PACKED.edges, PACKED.width, PACKED.height].join();
    if (isPacked && content?.length === PACKED.bytes && !watched.has(content))
      start.choose({ name: title, content });
  });
  const panel = find("#exercises");
  panel.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  panel.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    const [isPacked, isForCheck] = [file.size === PACKED.bytes, check.element.contains(event.target as Node)];
    // Any other file is left to the page, which opens it.
    if (!isPacked && !isForCheck) return;
    event.preventDefault();
    (isPacked && (!isForCheck || check.text("start") === "packed") ? start : output).choose(file);
  });
}

/** The Identify panel. */

import type { Identity, Part, Status } from "../core/records";
import type { World } from "../core/world";
import { make, makeButton } from "../view/dom";
import { count } from "../view/words";
import { Form } from "./forms";
import { download } from "./output";
import { onShow } from "./panels";

function objectTable({ objects, areEmitted }: Identity): HTMLElement {
  const row = (tag: "th" | "td", cells: string[]): HTMLElement =>
    make("tr", {}, ...cells.map((text) => make(tag, {}, text)));
  const rows = objects.map((object) => row("td", [count(object.count), object.name ?? "", object.apgcode]));
  return make("table", {}, row("th", [areEmitted ? "Emits" : "Count", "Name", "apgcode"]), ...rows);
}

function infobox(identity: Identity): HTMLElement[] {
  const lines = identity.lines.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]);
  const saveJson = (): void => download("identity.json", new Blob([identity.json, "\n"]));
  const save = makeButton(saveJson, {}, "Save as JSON");
  const objects = identity.objects.length > 0 ? [objectTable(identity)] : [];
  return [make("dl", {}, ...lines), ...objects, make("div", {}, save)];
}

/** All that a part of the world depends on. */
function subjectOf(part: Part, { status, title }: World): unknown[] {
  const generation = part === "origin" || status?.generation;
  return [title, status?.revision, generation, part === "selection" && status?.selection?.cells];
}

function nameOf(part: Part, title: string, { origin, generation, isEdited }: Status): string {
  if (part === "origin") return `${title}${isEdited ? " as edited" : ""}, from generation ${count(origin)}`;
  return `${part === "selection" ? `The selection in ${title}` : title}, from generation ${count(generation)}`;
}

export function setUpIdentify(world: World): void {
  const form = new Form("identify-form");
  form.onSubmit(async (_, question) => {
    const [part, limit] = [form.text("cells") as Part, form.text("limit")];
    // An answer about the generation shown would be gone with the next.
    if (part !== "origin") world.act("pause");
    question.about(() => world.status?.opening);
    const { value: packed, status } = await world.packed(part);
    question.about(() => subjectOf(part, world));
    const identity = await question.run(
      (run) => run("identify", packed, limit),
      (done) => `Generation ${count(done)}…`,
    );
    question.answer(nameOf(part, world.title, status), ...infobox(identity));
  });
  onShow("identify", () => {
    const [cells, hasSelection] = [form.field("cells"), Boolean(world.status?.selection)];
    if (form.isAnswering && hasSelection === (cells.value === "selection")) return;
    cells.value = hasSelection ? "selection" : "origin";
    form.element.requestSubmit();
  });
}

/** The Identify panel. */

import type { Identity } from "../core/records";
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

function infobox(identity: Identity, subject: string): HTMLElement[] {
  const lines = identity.lines.flatMap(([label, value]) => [make("dt", {}, label), make("dd", {}, value)]);
  const saveJson = (): void => download("identity.json", new Blob([identity.json, "\n"]));
  const save = makeButton(saveJson, {}, "Save as JSON");
  const objects = identity.objects.length > 0 ? [objectTable(identity)] : [];
  return [make("h3", {}, subject), make("dl", {}, ...lines), ...objects, make("div", {}, save)];
}

export function setUpIdentify(world: World): void {
  const form = new Form("identify-form");
  let revision: number | undefined;
  form.onSubmit(async () => {
    const isOfSelection = form.text("cells") === "selection";
    // The answer is about one generation, which is to stay in view.
    world.act("pause");
    const packed = await world.call("world", isOfSelection);
    const status = await world.call("status");
    revision = status.revision;
    form.showResult();
    const identity = await form.run(
      (run) => run("identify", packed, form.text("limit")),
      (done) => `Generation ${count(done)}…`,
    );
    const subject = `${isOfSelection ? "The selection" : status.title}, from generation ${count(status.generation)}`;
    form.showResult(...infobox(identity, subject));
  });
  onShow("identify", () => {
    if (revision === world.status?.revision && !world.status?.selection) return;
    form.field("cells").value = world.status?.selection ? "selection" : "all";
    form.element.requestSubmit();
  });
}

/** The World panel: the rule, the grid, random fills, the look and the engine. */

import type { Request, Status } from "../core/records";
import { freshSeed } from "../core/seeds";
import type { World } from "../core/world";
import { find } from "../view/dom";
import type { Editor } from "./editor";
import { Form } from "./forms";
import { report, warn } from "./messages";
import { open } from "./opening";
import { turnToCells } from "./panels";
import { isDark, onThemeChange } from "./theme";

const USUAL_SIZE = { width: "256", height: "160" };

export function setUpSettings(world: World, editor: Editor): void {
  const [grid, random, look] = [new Form("rule-form"), new Form("random-form"), new Form("look-form")];

  const enableSize = (): void => {
    for (const [name, usual] of Object.entries(USUAL_SIZE)) {
      const field = grid.field(name);
      field.disabled = grid.text("edges") === "none";
      field.value = field.disabled ? "" : field.value || usual;
    }
  };
  grid.field("edges").addEventListener("change", enableSize);
  // A fill is of the whole grid, unless the user then says otherwise.
  for (const name of Object.keys(USUAL_SIZE)) {
    grid.field(name).addEventListener("input", () => (random.field(name).value = grid.text(name)));
  }

  let shown = "";
  world.on("status", ({ rule, edges, width, height, engine, chance }: Status) => {
    const { synchrony = 1, noise = 0, seed = "" } = chance ?? {};
    const size = { width: String(width ?? ""), height: String(height ?? "") };
    const fields = { rule, edges, ...size, synchrony, noise, seed };
    // What the user is typing stays, until the world itself changes.
    if (shown === JSON.stringify([fields, engine])) return;
    shown = JSON.stringify([fields, engine]);
    for (const [name, value] of Object.entries(fields)) grid.field(name).value = String(value);
    grid.field("width").disabled = grid.field("height").disabled = edges === "none";
    if (width && height)
      [random.field("width").value, random.field("height").value] = [fields.width, fields.height];
    look.field("engine").value = engine;
  });

  /** A rule with Golly's suffix, as in B3/S23:T80,40, brings its own grid. */
  const request = (...names: ("edges" | "width" | "height")[]): Request => {
    const rule = grid.text("rule");
    const [synchrony, noise] = [Number(grid.text("synchrony") || 1), Number(grid.text("noise"))];
    const chance = { synchrony, noise, seed: grid.text("seed") || freshSeed() };
    return { rule, ...chance, ...(rule.includes(":") ? {} : grid.texts(...names)) };
  };

  grid.onSubmit(async () => {
    // The fields cannot spell a shift, a twist's side or a tube, so a grid that was left alone is not sent.
    const names = ["edges", "width", "height"] as const;
    const isSameGrid = names.every((name) => grid.text(name) === String(world.status?.[name] ?? ""));
    warn(await world.call("change", isSameGrid ? request() : request(...names)));
  });
  find("#empty").addEventListener("click", () => {
    open(world, { title: "Untitled", request: { ...request("edges", "width", "height"), kind: "empty" } })
      .then(() => editor.choose("draw"))
      .then(turnToCells, report);
  });
  random.onSubmit(async () => {
    const box = random.randomBox();
    const seed = box.seed || freshSeed();
    const title = `Random ${box.width}×${box.height}, seed ${seed}`;
    await open(world, { title, request: { ...request("edges"), ...box, seed } }, world.status?.isPlaying);
  });

  const setLook = (): void => world.tell("setLook", isDark(), look.text("colours") === "plain");
  world.on("start", setLook);
  onThemeChange(setLook);
  look.field("colours").addEventListener("change", setLook);
  look.field("engine").addEventListener("change", () => {
    world.call("setEngine", look.text("engine")).catch((error: unknown) => {
      look.field("engine").value = world.status?.engine ?? "auto";
      report(error);
    });
  });
}

/** The guide's things to try, and its list of keys. */

import { freshSeed } from "../core/chance";
import type { World } from "../core/world";
import { find, make, onClick } from "../view/dom";
import type { Editor } from "./editor";
import { KEYS } from "./keys";
import { note, report } from "./messages";
import { builtIn, open } from "./opening";
import { turnToCells } from "./panels";

/** Shows the gun at a generation. Gives false if another world was asked for meanwhile. */
export async function showGun(world: World, generation: string): Promise<boolean> {
  if (!(await open(world, builtIn("gosper-gun", "Gosper glider gun")))) return false;
  const opening = world.openings;
  await world.goTo(generation);
  if (opening !== world.openings) return false;
  world.act("fit");
  return true;
}

export function setUpGuide(world: World, editor: Editor): void {
  const ideas: Record<string, (() => Promise<void>) | undefined> = {
    async draw() {
      if (!(await showGun(world, "120"))) return;
      editor.choose("draw");
      note("click some cells, then press play");
    },
    async far() {
      if (!(await showGun(world, "1e30"))) return;
      note("that line is the gun's gliders, and every one is exactly in its place");
    },
    async soup() {
      const [seed, size] = [freshSeed(), { width: "1250", height: "800" }];
      const request = { kind: "random", ...size, density: 0.35, seed } as const;
      await open(world, { title: `Random 1250×800, seed ${seed}`, request }, true);
    },
    async acorn() {
      if (!(await open(world, builtIn("acorn", "Acorn"), true))) return;
      world.act("follow");
      world.setSpeed(7);
    },
  };
  for (const { names, does } of KEYS) {
    const keys = names.flatMap((name) => [make("kbd", {}, name), " "]);
    find("#keys").append(make("dt", {}, ...keys), make("dd", {}, does));
  }
  onClick("[data-idea]", (button) => {
    turnToCells();
    ideas[button.dataset.idea ?? ""]?.().catch(report);
  });
}

/** The page: its parts, and the first world. */

import { World } from "../core/world";
import { find, prefersReducedMotion } from "../view/dom";
import { Screen } from "../view/screen";
import { setUpDock } from "./dock";
import { Editor } from "./editor";
import { setUpExercises } from "./exercises";
import { setUpFigures } from "./figures";
import { setUpGallery } from "./gallery";
import { setUpGuide, showGun, WELCOME } from "./guide";
import { drawIcons } from "./icons";
import { setUpIdentify } from "./identify";
import { setUpKeys } from "./keys";
import { linkedSource, setUpLinks } from "./link";
import { note, report } from "./messages";
import { open, setUpOpening } from "./opening";
import { hasRoomForPanel, setUpPanels, showPanel } from "./panels";
import { setUpSaving } from "./saving";
import { setUpSettings } from "./settings";
import { keepWork, restore } from "./storage";
import { setUpTheme } from "./theme";

const world = new World(true);
const screen = new Screen(find<HTMLCanvasElement>("#cells"), world);
const editor = new Editor(world, screen);

drawIcons();
setUpTheme();
setUpPanels();
setUpDock(world, screen);
setUpFigures(world);
setUpKeys(world, screen, editor);
setUpGallery(world);
setUpSettings(world, editor);
setUpIdentify(world);
setUpOpening(world, editor);
setUpSaving(world);
setUpLinks(world);
setUpExercises(world);
setUpGuide(world, editor);
world.on("error", report);
keepWork(world, ({ source, stages }) => source.title !== WELCOME.title || Boolean(stages[0] ?? stages[1]));

/** Says whether the address holds a world. */
async function openLink(): Promise<boolean> {
  const source = linkedSource();
  if (source) await open(world, source, true);
  return source !== undefined;
}

async function openFirstWorld(): Promise<void> {
  let failure: unknown;
  try {
    if ((await openLink()) || (await restore(world))) return;
  } catch (error) {
    failure = error;
  }
  if (hasRoomForPanel()) showPanel("guide");
  if (!(await showGun(world, "100"))) return;
  if (!prefersReducedMotion.matches) world.act("play");
  if (failure) report(failure);
  else if (!hasRoomForPanel())
    note("This is Conway’s Game of Life. Drag, pinch or draw; the Guide has its three rules");
}

addEventListener("hashchange", () => void openLink().catch(report));
world.start();
openFirstWorld().catch(report);

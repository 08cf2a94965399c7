/** The page: its parts, and the first world. */

import { World } from "../core/world";
import { find, prefersReducedMotion } from "../view/dom";
import { Screen } from "../view/screen";
import { setUpDock } from "./dock";
import { Editor } from "./editor";
import { setUpExercises } from "./exercises";
import { setUpFigures } from "./figures";
import { setUpGallery } from "./gallery";
import { setUpGuide, showGun } from "./guide";
import { drawIcons } from "./icons";
import { setUpIdentify } from "./identify";
import { setUpKeys } from "./keys";
import { linkedSource } from "./link";
import { note, report } from "./messages";
import { open, placeText, setUpOpening } from "./opening";
import { hasRoomForPanel, setUpPanels, showPanel } from "./panels";
import { setUpQuestions } from "./question";
import { setUpSaved } from "./saved";
import { setUpSaving } from "./saving";
import { setUpSettings } from "./settings";
import { setUpSharing } from "./sharing";
import { setUpTheme } from "./theme";

const WELCOME_GENERATION = "100";

const world = new World(true);
const screen = new Screen(find<HTMLCanvasElement>("#cells"), world);
const editor = new Editor(world, screen, (text) => placeText(world, text));
const shelf = setUpSaved(world);

drawIcons();
setUpTheme();
setUpPanels();
setUpQuestions(world);
setUpDock(world, screen);
setUpFigures(world);
setUpKeys(world, screen, editor);
setUpGallery(world);
setUpSettings(world, editor);
setUpIdentify(world);
setUpOpening(world, editor);
setUpSaving(world);
setUpSharing(world);
setUpExercises(world);
setUpGuide(world, editor);
world.on("error", report);

/** Shows the world that the tab's history or its address stands for, and says whether there is one. */
async function openAddress(): Promise<boolean> {
  const address = location.href;
  if (await shelf.restoreTab()) return true;
  const source = linkedSource(address);
  if (source) await open(world, source);
  return source !== undefined;
}

/** Shows the gun, which joins the visitor's worlds only once it is edited or stopped somewhere else. */
async function welcome(failure: unknown): Promise<void> {
  if (hasRoomForPanel()) showPanel("guide");
  const [showing, saved] = [showGun(world, WELCOME_GENERATION), shelf.list().catch(() => [])];
  shelf.holdBack(
    ({ run, isResting, generation }) =>
      run?.isEdited === true || (isResting && !["0", WELCOME_GENERATION].includes(generation)),
  );
  if (!(await showing)) return;
  if (!prefersReducedMotion.matches) world.act("play");
  if (failure) report(failure);
  else if ((await saved).length > 0) note("your earlier worlds are under Saved");
  else if (!hasRoomForPanel())
    note("This is Conway’s Game of Life. Drag, pinch or draw; the Guide has its three rules");
}

// A link that is opened in this tab adds to its history, so Back and Forward go between worlds.
addEventListener("popstate", () => void openAddress().catch(report));
world.start();
openAddress()
  .then((isOpen) => (isOpen || world.openings > 0 ? undefined : welcome(undefined)), welcome)
  .catch(report);

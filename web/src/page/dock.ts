/** The controls for time and for the view. */

import { isRunning, type World } from "../core/world";
import { find, onClick, setLabel, setText } from "../view/dom";
import type { Screen } from "../view/screen";
import { Form } from "./forms";
import { clearMessages } from "./messages";
import { focusCells } from "./panels";

export function setUpDock(world: World, screen: Screen): void {
  const [play, speed, go] = [find("#play"), find<HTMLInputElement>("#speed"), new Form("go")];
  const [speedName, follow] = [find("#speed-name"), find("[data-action=follow]")];
  play.addEventListener("click", () => world.toggle());
  speed.addEventListener("input", () => world.setSpeed(speed.valueAsNumber));
  go.onSubmit(async () => {
    clearMessages(".error");
    // The keys are for the world again, and a phone puts its keyboard away.
    focusCells();
    await world.goTo(go.text("generation"));
  });
  go.element.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") focusCells();
  });
  onClick("[data-zoom]", (button) => screen.zoom(Number(button.dataset.zoom)));
  world.on("status", (status) => {
    setLabel(play, isRunning(status) ? "Pause" : "Play");
    speed.max = String(status.topSpeed);
    speed.valueAsNumber = status.speed;
    speed.style.setProperty("--share", `${(100 * status.speed) / status.topSpeed}%`);
    speed.ariaValueText = status.speedName;
    setText(speedName, status.speedName);
    follow.ariaPressed = String(status.follows);
  });
}

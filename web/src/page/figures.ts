/** What is said of the world around its cells: the title, the counts, the graph and the states. */

import type { Status } from "../core/records";
import type { World } from "../core/world";
import { find, findAll, makeButton, setText } from "../view/dom";
import { css } from "../view/screen";
import { count, zoomRatio } from "../view/words";

const GRAPH = { width: 100, height: 30 };

function showCount(selector: string, digits: string): void {
  const element = find(selector);
  if (element.title !== digits) [element.title, element.textContent] = [digits, count(digits)];
}

function showGraph({ graph: { populations, start, range, hasGaps } }: Status): void {
  const [least, most] = [Math.min(...populations), Math.max(...populations)];
  const heights = populations.map((population) =>
    most > least ? (population - least) / (most - least) : 0.5,
  );
  const points = (heights.length > 1 ? heights : [0.5, 0.5]).map(
    (height, index, all) =>
      `${((GRAPH.width * index) / (all.length - 1)).toFixed(2)} ${(GRAPH.height * 0.85 * (1 - height)).toFixed(1)}`,
  );
  const line = `M${points.join("L")}`;
  find("#graph .line").setAttribute("d", line);
  find("#graph .area").setAttribute("d", `${line}V${GRAPH.height}H0z`);
  const span = [...new Set(range)].map(count).join(" to ");
  // Between two generations that were shown, the population may have been anything.
  const when = hasGaps ? "in samples from" : populations.length > 1 ? "since" : "at";
  setText(find("#graph-range"), `${span} ${when} gen. ${count(start)}`);
}

function showPosition(status: Status): void {
  const { rule, width, height, edges, suffix, scale, selection, cursor, goal, chance } = status;
  const surface = edges === "wrap" ? "torus" : `with ${edges} edges`;
  const parts = [
    goal !== null && `Going to ${count(goal)}…`,
    rule.length > 40 ? `${rule.slice(0, 38)}…` : rule,
    edges !== "none" && `${width ?? "∞"}×${height ?? "∞"} ${surface}${suffix ? ` (${suffix})` : ""}`,
    chance?.words,
    `zoom ${zoomRatio(scale)}`,
    selection && `${count(selection.cells[2])}×${count(selection.cells[3])} selected`,
    cursor && `x ${count(cursor.cells[0])}, y ${count(cursor.cells[1])}`,
  ];
  setText(find("#position"), parts.filter(Boolean).join("  ·  "));
}

function showStates(world: World, { states, drawingState }: Status): void {
  const [palette, key] = [find("#states"), JSON.stringify(states)];
  if (palette.dataset.key !== key) {
    [palette.dataset.key, palette.hidden] = [key, states.length <= 2];
    const swatches = states.map(({ colour, name }, state) => {
      const label = `State ${state}${name ? `: ${name}` : ""}`;
      const choose = (): void => world.tell("setDrawingState", state);
      const swatch = makeButton(choose, { "aria-label": label, title: label }, String(state));
      swatch.style.background = css(colour);
      swatch.style.color = 2 * colour[0] + 7 * colour[1] + colour[2] > 1150 ? "#000" : "#fff";
      return swatch;
    });
    palette.replaceChildren(...swatches.slice(1));
  }
  findAll("button", palette).forEach(
    (swatch, index) => (swatch.ariaPressed = String(index + 1 === drawingState)),
  );
}

export function setUpFigures(world: World): void {
  world.on("status", (status) => {
    setText(find("#title"), world.title);
    showCount("#generation", status.generation);
    showCount("#population", status.population);
    showGraph(status);
    showPosition(status);
    showStates(world, status);
  });
}

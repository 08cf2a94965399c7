/** Showing what a check found, with the wrong cells marked. */

import type { Diagnosis } from "../core/records";
import { make } from "../view/dom";

const WIDTH = 960;
/** The marks' colours, which show on a light background and on a dark. */
const COLOURS: Record<string, string | undefined> = { O: "#8792a6", "+": "#f43f5e", "-": "#2f9bf0" };

function markedPicture(text: string): HTMLElement[] {
  const rows = text.trimEnd().split("\n");
  const columns = text.indexOf("\n");
  const side = Math.max(1, Math.floor(WIDTH / Math.max(columns, rows.length)));
  const size = { width: String(side * columns), height: String(side * rows.length) };
  const canvas = make("canvas", { ...size, role: "img" });
  const [context, gap] = [canvas.getContext("2d"), Math.floor(side / 10)];
  const counts = new Map<string, number>();
  rows.forEach((row, y) => {
    [...row].forEach((mark, x) => {
      const colour = COLOURS[mark];
      if (!context || !colour) return;
      counts.set(mark, (counts.get(mark) ?? 0) + 1);
      context.fillStyle = colour;
      context.fillRect(x * side, y * side, side - gap, side - gap);
      // A missing cell is hollow, so that colour is not all that tells the two faults apart.
      const [border, hole] = [Math.ceil(side / 4), side - gap - 2 * Math.ceil(side / 4)];
      if (mark === "-" && hole > 0) context.clearRect(x * side + border, y * side + border, hole, hole);
    });
  });
  const faults = [`${counts.get("+") ?? 0} should be dead`, `${counts.get("-") ?? 0} should be alive`];
  canvas.ariaLabel = `Your first wrong picture: ${faults.join(", and ")}`;
  return [canvas, make("p", { class: "note legend" }, ...faults.map((fault) => make("span", {}, fault)))];
}

export function explanation({ verdict, summary, details, markedPicture: marks }: Diagnosis): HTMLElement[] {
  const advice = { class: "advice", tabindex: "0", role: "group", "aria-label": "Explanation" };
  return [
    make("p", { class: verdict }, "Your output is ", make("b", {}, verdict), `: ${summary}.`),
    ...(marks === null ? [] : markedPicture(marks)),
    ...(details ? [make("pre", advice, details)] : []),
  ];
}

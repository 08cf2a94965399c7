/** The keyboard. */

import type { Action } from "../core/records";
import type { World } from "../core/world";
import { find } from "../view/dom";
import { ARROWS, moveByKey, type Tool } from "../view/gestures";
import type { Screen } from "../view/screen";
import type { Editor } from "./editor";
import { focusCells } from "./panels";

type Keys<T> = Record<string, T | undefined>;

/** A line of the guide: some keys, what they do, and for the first few the actions that they stand for. */
interface Line {
  names: string[];
  does: string;
  actions?: Action[];
}

export const KEYS: Line[] = [
  { names: ["Space"], does: "Play or pause" },
  { names: [".", ","], does: "Step, step back", actions: ["step", "stepBack"] },
  { names: ["]", "["], does: "Faster, slower" },
  { names: ["R", "G"], does: "Reset to the last edit, go to a generation", actions: ["reset"] },
  { names: ["+", "−"], does: "Zoom; or the wheel, or a pinch" },
  { names: ["F", "Shift+F"], does: "Fit, follow", actions: ["fit", "follow"] },
  { names: ["H", "D", "S"], does: "Pan, draw, select" },
  { names: ["Arrows"], does: "Pan; or move the cursor, with Shift to select" },
  { names: ["Enter"], does: "Flip the cell, or place what is held" },
  { names: ["T", "M"], does: "Turn, move", actions: ["turn", "lift"] },
  { names: ["X", "Y"], does: "Flip left to right, top to bottom", actions: ["flipX", "flipY"] },
  { names: ["Delete", "Backspace"], does: "Clear the selection", actions: ["clear", "clear"] },
  { names: ["Ctrl+A"], does: "Select all", actions: ["selectAll"] },
  { names: ["Ctrl+C", "Ctrl+X"], does: "Copy, cut", actions: ["copy", "cut"] },
  { names: ["Ctrl+V"], does: "Open a pattern or a link; with Draw or Select, place it" },
  { names: ["Ctrl+Z"], does: "Undo", actions: ["undo"] },
  { names: ["Ctrl+Y", "Ctrl+Shift+Z"], does: "Redo", actions: ["redo", "redo"] },
  { names: ["Escape"], does: "Let go", actions: ["letGo"] },
];

const ACTIONS: Keys<Action> = Object.fromEntries(
  KEYS.flatMap(({ names, actions }) => names.map((name, index) => [name.toLowerCase(), actions?.[index]])),
);
const TOOLS: Keys<Tool> = { h: "pan", d: "draw", s: "select" };
const SPEEDS: Keys<number> = { "[": -1, "]": 1 };

function isOn({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.matches(selector);
}

/** Whether keys and pasted text are meant for a field of text. */
export function isTyping(event: Event): boolean {
  return isOn(event, "input:not([type=range], [type=file], [type=checkbox]), textarea");
}

export function setUpKeys(world: World, screen: Screen, editor: Editor): void {
  /** Acts on the keys that a focused button or slider has its own use for. */
  const onCells = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const [arrow, hasCursor] = [ARROWS[key], editor.tool !== "pan" || world.status?.isPlacing];
    if (key === "Enter" && hasCursor) editor.act("press");
    else if (arrow && hasCursor) world.tell("moveCursor", ...arrow, shiftKey);
    else return moveByKey(screen, key);
    return true;
  };

  const anywhere = (event: KeyboardEvent, key: string): boolean => {
    const [action, tool, change, { status }] = [ACTIONS[key], TOOLS[key], SPEEDS[key], world];
    if (action) editor.act(action);
    else if (tool) editor.choose(tool);
    else if (change && status) world.setSpeed(Math.max(0, Math.min(status.topSpeed, status.speed + change)));
    else if (key === " " && !isOn(event, "button, summary, [type=checkbox], [type=file], pre"))
      world.toggle();
    else if (key === "g") find("#go input").focus();
    else return !key.startsWith("arrow") && moveByKey(screen, key);
    return true;
  };

  // After a click, Space is to play, and not to press the same button again.
  addEventListener("click", ({ detail, target }) => {
    const button = target instanceof Element && target.closest("button");
    // Safari gives a button no focus, and some buttons pass it on.
    if (detail > 0 && button && [button, document.body].includes(document.activeElement as HTMLElement))
      focusCells();
  });

  addEventListener("keydown", (event) => {
    const { target } = event;
    const isInPanel = target instanceof Element && target.closest("aside");
    if (isTyping(event) || (isInPanel && event.key === "Escape")) return;
    const key = (event.shiftKey && /^[a-z]$/i.test(event.key) ? "shift+" : "") + event.key.toLowerCase();
    // Some keyboards type brackets with AltGr, which looks like Ctrl and Alt.
    if ((event.ctrlKey || event.metaKey || event.altKey) && !(key in SPEEDS && event.altKey)) {
      const action = event.altKey ? undefined : ACTIONS[`ctrl+${key}`];
      // With a tool in hand there may be a selection that the worker has yet to report.
      const mayHaveCells = editor.tool !== "pan" || world.status?.selection;
      const isForText =
        (action === "copy" || action === "cut") && (!getSelection()?.isCollapsed || !mayHaveCells);
      if (!action || isForText) return;
      editor.act(action);
    } else {
      const isOnCells = target === screen.canvas || target === document.body;
      // A menu has its own use for letters.
      if (isOn(event, "select") || (!(isOnCells && onCells(event)) && !anywhere(event, key))) return;
    }
    event.preventDefault();
  });
}

/** The keyboard. The guide in index.html lists these keys. */

import type { Action } from "../core/records";
import type { World } from "../core/world";
import { find } from "../view/dom";
import { ARROWS, moveByKey, type Tool } from "../view/gestures";
import type { Screen } from "../view/screen";
import type { Editor } from "./editor";
import { focusCells } from "./panels";

type Keys<T> = Record<string, T | undefined>;

const ACTIONS: Keys<Action> = {
  ".": "step",
  ",": "stepBack",
  r: "reset",
  f: "fit",
  "shift f": "follow",
  t: "turn",
  x: "flipX",
  y: "flipY",
  m: "lift",
  delete: "clear",
  backspace: "clear",
  escape: "letGo",
};
const WITH_CONTROL: Keys<Action> = {
  z: "undo",
  "shift z": "redo",
  y: "redo",
  a: "selectAll",
  c: "copy",
  x: "cut",
};
const TOOLS: Keys<Tool> = { h: "pan", d: "draw", s: "select" };
const SPEEDS: Keys<number> = { "[": -1, "]": 1 };

/** Whether keys and pasted text are meant for a field. */
export function isTyping({ target }: Event): boolean {
  const fields = "input:not([type=range], [type=file]), textarea, select";
  return target instanceof Element && target.matches(fields);
}

export function setUpKeys(world: World, screen: Screen, editor: Editor): void {
  /** Acts on the keys that a focused button or slider has its own use for. */
  const onCells = ({ key, shiftKey }: KeyboardEvent): boolean => {
    const [arrow, hasCursor] = [ARROWS[key], editor.tool !== "pan" || world.status?.isPlacing];
    if (key === " ") world.toggle();
    else if (key === "Enter" && hasCursor) editor.act("press");
    else if (arrow && hasCursor) world.tell("moveCursor", ...arrow, shiftKey);
    else return moveByKey(screen, key);
    return true;
  };

  const anywhere = (key: string): boolean => {
    const [action, tool, change, { status }] = [ACTIONS[key], TOOLS[key], SPEEDS[key], world];
    if (action) editor.act(action);
    else if (tool) editor.choose(tool);
    else if (change && status) world.setSpeed(Math.max(0, Math.min(status.topSpeed, status.speed + change)));
    else if (key === "g") find("#go input").focus();
    else return !key.startsWith("arrow") && moveByKey(screen, key);
    return true;
  };

  // After a click, Space is to play, and not to press the same button again.
  find("main").addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element && target.closest("button")) focusCells();
  });

  addEventListener("keydown", (event) => {
    const { target } = event;
    const isInPanel = target instanceof Element && target.closest("aside");
    if (isTyping(event) || (isInPanel && event.key === "Escape")) return;
    const key = (event.shiftKey && /^[a-z]$/i.test(event.key) ? "shift " : "") + event.key.toLowerCase();
    // Some keyboards type brackets with AltGr, which looks like Ctrl and Alt.
    if ((event.ctrlKey || event.metaKey || event.altKey) && !(key in SPEEDS && event.altKey)) {
      const action = event.altKey ? undefined : WITH_CONTROL[key];
      // With a tool in hand there may be a selection that the worker has yet to report.
      const mayHaveCells = editor.tool !== "pan" || world.status?.selection;
      const isForText =
        (action === "copy" || action === "cut") && (!getSelection()?.isCollapsed || !mayHaveCells);
      if (!action || isForText) return;
      editor.act(action);
    } else {
      const isOnCells = target === screen.canvas || target === document.body;
      if (!(isOnCells && onCells(event)) && !anywhere(key)) return;
    }
    event.preventDefault();
  });
}

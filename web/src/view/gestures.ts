/** The mouse, the wheel, fingers and the arrow keys, on the canvas. */

import type { World } from "../core/world";
import type { Screen } from "./screen";

export type Tool = "pan" | "draw" | "select";

export interface Handling {
  tool: () => Tool;
  /** Whether a plain turn of the wheel zooms. If not, it scrolls the page. */
  takesWheel: () => boolean;
}

type Place = [x: number, y: number];

export const ARROWS: Record<string, Place | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Pans or zooms, and says whether the key was one of those. */
export function moveByKey(screen: Screen, key: string): boolean {
  const [arrow, stride] = [ARROWS[key], screen.canvas.clientHeight / 8];
  if (arrow) screen.pan(-arrow[0] * stride, -arrow[1] * stride);
  else if (key === "+" || key === "=") screen.zoom(1);
  else if (key === "-" || key === "_") screen.zoom(-1);
  else return false;
  return true;
}

export function listenForGestures(screen: Screen, world: World, { tool, takesWheel }: Handling): void {
  const { canvas } = screen;
  const pointers = new Map<number, Place>();
  /** A finger starts to edit only once it moves or lifts, since a second one may be on its way. */
  let edit: { firstTouch?: Place } | undefined;

  const edits = (): boolean => tool() !== "pan" || world.status?.isPlacing === true;
  const place = (event: MouseEvent): Place => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const press = (at: Place): void => {
    edit = {};
    world.tell("press", ...at, tool() === "select");
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    if (pointers.size > 1) {
      if (edit && !edit.firstTouch) world.tell("release");
      edit = undefined;
    } else if (event.button === 0 && edits()) {
      if (event.pointerType === "touch") edit = { firstTouch: place(event) };
      else press(place(event));
    }
  });

  canvas.addEventListener("pointermove", (event) => {
    const [to, from] = [place(event), pointers.get(event.pointerId)];
    if (!from) {
      if (edits()) world.tell("point", ...to);
      return;
    }
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    if (edit?.firstTouch && distance(edit.firstTouch, to) > 8) press(edit.firstTouch);
    if (edit) {
      if (!edit.firstTouch) world.tell("point", ...to);
    } else if (other) {
      const doublings = Math.log2(distance(other, to) / distance(other, from));
      screen.move(doublings, (from[0] + other[0]) / 2, (from[1] + other[1]) / 2, dx / 2, dy / 2);
    } else {
      screen.pan(dx, dy);
    }
  });

  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      pointers.delete(event.pointerId);
      if (edit?.firstTouch && type === "pointerup") press(edit.firstTouch);
      if (edit) world.tell("release");
      edit = undefined;
    });
  }

  const turn = (event: WheelEvent): void => {
    if (!event.ctrlKey && !takesWheel()) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    screen.zoom(Math.max(-1, Math.min(1, -pixels / (event.ctrlKey ? 60 : 240))), ...place(event));
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

function distance([x, y]: Place, [otherX, otherY]: Place): number {
  return Math.max(1, Math.hypot(x - otherX, y - otherY));
}

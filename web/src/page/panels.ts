/** Showing one panel at a time. */

import { find, findAll } from "../view/dom";

export type Panel = "patterns" | "saved" | "world" | "identify" | "files" | "exercises" | "guide";

function tabOf(panel: Panel): HTMLElement {
  return find(`nav [aria-controls=${panel}]`);
}

export function showPanel(panel: Panel | undefined): void {
  find("aside").hidden = !panel;
  for (const section of findAll("aside section")) {
    section.hidden = section.id !== panel;
    tabOf(section.id as Panel).ariaExpanded = String(!section.hidden);
  }
  if (panel) find(`#${panel}`).dispatchEvent(new Event("show"));
}

export function onShow(panel: Panel, listener: () => void): void {
  find(`#${panel}`).addEventListener("show", listener);
}

export function isShown(panel: Panel): boolean {
  return !find(`#${panel}`).hidden;
}

/** Whether a panel has room beside the cells, and does not take half of theirs. */
export function hasRoomForPanel(): boolean {
  return innerWidth >= 1000;
}

export function focusCells(): void {
  find("#cells").focus({ focusVisible: false } as FocusOptions);
}

/** Closes a panel that crowds the cells, for when the user's attention moves to the cells. */
export function turnToCells(): void {
  if (!hasRoomForPanel()) showPanel(undefined);
  focusCells();
}

export function setUpPanels(): void {
  for (const { id } of findAll("aside section")) {
    const tab = tabOf(id as Panel);
    tab.addEventListener("click", () => {
      showPanel(tab.ariaExpanded === "true" ? undefined : (id as Panel));
      find(`#${id}-heading`).focus();
    });
  }
  const close = (): void => {
    find("nav [aria-expanded=true]").focus();
    showPanel(undefined);
  };
  find("#close").addEventListener("click", close);
  find("aside").addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
}

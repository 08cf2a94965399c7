/** Light or dark: the system's choice, until the user makes one. */

import { find, prefersDark } from "../view/dom";

const root = document.documentElement;

export function isDark(): boolean {
  return root.dataset.theme === "dark";
}

export function onThemeChange(listener: () => void): void {
  root.addEventListener("themechange", listener);
}

function apply(theme: string): void {
  root.dataset.theme = theme;
  find("#theme").ariaPressed = String(isDark());
  root.dispatchEvent(new Event("themechange"));
}

/** A browser that blocks cookies refuses even to be asked for its storage. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function setUpTheme(): void {
  const restore = (): void =>
    apply(storage()?.getItem("lifework-theme") ?? (prefersDark.matches ? "dark" : "light"));
  restore();
  prefersDark.addEventListener("change", restore);
  find("#theme").addEventListener("click", () => {
    const theme = isDark() ? "light" : "dark";
    apply(theme);
    storage()?.setItem("lifework-theme", theme);
  });
}

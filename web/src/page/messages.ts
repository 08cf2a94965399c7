/** Messages over the cells. Errors and warnings stay until they are closed or outdated. */

import { messageOf } from "../core/errors";
import { find, findAll, make } from "../view/dom";
import { sentence } from "../view/words";
import { iconButton } from "./icons";

const NOTE_MILLISECONDS = 5000;

function show(kind: "note" | "warning" | "error", text: string): HTMLElement {
  const close = iconButton("close", "Dismiss", () => message.remove());
  const message: HTMLElement = make("div", { class: kind }, make("p", {}, sentence(text)), close);
  find("#messages").append(message);
  return message;
}

export function clearMessages(selector = "div"): void {
  findAll(selector, find("#messages")).forEach((message) => message.remove());
}

export function note(text: string): void {
  clearMessages(".note, .error");
  const message = show("note", text);
  setTimeout(() => message.remove(), NOTE_MILLISECONDS);
}

/** Shows warnings, in place of all earlier messages. */
export function warn(warnings: string[]): void {
  clearMessages();
  warnings.forEach((warning) => show("warning", warning));
}

export function report(error: unknown): void {
  clearMessages(".note, .error");
  show("error", messageOf(error));
}

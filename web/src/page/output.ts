/** Downloads and the clipboard. */

import { make } from "../view/dom";

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The name for a file of a world. */
export function fileName(title: string, extension: string): string {
  const words = title.replace(/(\.\w+){1,2}$/, "").toLowerCase();
  return `${words.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "pattern"}.${extension}`;
}

/**
 * Copies a text to the clipboard, and says whether there was one and the browser allowed it.
 *
 * Safari allows it only while a click or a key is being handled, so this has to be called before any `await`.
 */
export async function copyText(text: Promise<string | undefined>): Promise<boolean> {
  const content = text.then((text) => {
    if (text === undefined) throw new Error("there is no text to copy");
    return new Blob([text], { type: "text/plain" });
  });
  const write = async (): Promise<void> =>
    navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  const [made, written] = await Promise.allSettled([content, write()]);
  await text;
  return made.status === "fulfilled" && written.status === "fulfilled";
}

/** The clipboard's text, if the browser and the user allow it to be read. */
export async function pastedText(): Promise<string | undefined> {
  try {
    return await navigator.clipboard.readText();
  } catch {
    return undefined;
  }
}

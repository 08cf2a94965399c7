/** Telling a refusal, which changes nothing, from a crash, after which the module cannot be trusted. */

export const CRASH = "this needs more memory than the browser gives";

/** An allocation that fails is a trap. A stack that overflows is a range error, or in Firefox an internal one. */
export function isCrash(error: unknown): boolean {
  const isOverflow = error instanceof Error && ["RangeError", "InternalError"].includes(error.name);
  return isOverflow || error instanceof WebAssembly.RuntimeError;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

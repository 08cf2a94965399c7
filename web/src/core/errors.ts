/** Telling a refusal, which changes nothing, from a crash, after which the module cannot be trusted. */

export const CRASH = "this needs more memory than the browser gives";

/** An allocation that fails is a trap, and a stack that overflows is a range error. */
export function isCrash(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Fetching a file, with a failure put in words. Each browser has a curt message of its own for that. */

import type { Bytes } from "./records";

/** `what` names the file in a message. */
export async function fetchBytes(url: string, what: string): Promise<Bytes> {
  let reason = "no answer; check the connection, and try again";
  try {
    const response = await fetch(url);
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
    reason = String(response.status);
  } catch {
    // A browser tells a page nothing more of a connection that has failed.
  }
  throw new Error(`${what} could not be downloaded (${reason})`);
}

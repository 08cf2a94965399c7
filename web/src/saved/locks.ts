/** Which tab may write a world. A lock is the browser's own, so it is freed even when a tab crashes. */

/** After a reload, the page before may take this long to give up its lock. */
const LONGEST_WAIT = 700;

/**
 * Holds a world's lock until the signal says to stop, and says whether it could be had. A page that is served
 * without HTTPS from another machine has no locks, and gets `undefined`.
 */
export function hold(id: string, until: AbortSignal): Promise<boolean | undefined> {
  if (!("locks" in navigator)) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const holding = (): Promise<unknown> => {
      resolve(true);
      return new Promise((release) =>
        until.aborted ? release(null) : until.addEventListener("abort", release),
      );
    };
    const options = { signal: AbortSignal.timeout(LONGEST_WAIT) };
    navigator.locks.request(`lifework ${id}`, options, holding).catch(() => resolve(false));
  });
}

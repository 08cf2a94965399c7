/** A random seed that is short enough to write down. */
export function freshSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

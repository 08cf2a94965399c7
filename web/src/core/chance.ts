/** Seeds, and chances as people write them. */

/** A random seed that is short enough to write down. */
export function freshSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

/** Reads a chance such as 0.01, 0,01 or 1%. Moving the point gives the very number that the command would get. */
export function parseChance(text: string, name: string): number {
  const [, digits, exponent = "0", percent] =
    /^(\d+\.?\d*|\.\d+)(?:e([+-]?\d+))?\s*(%?)$/i.exec(text.trim().replace(",", ".")) ?? [];
  const value = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  if (!(value <= 1)) throw new Error(`${name} takes a chance from 0 to 1, such as 0.35 or 35%`);
  return value;
}

/** Numbers and messages, for a person. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

function superscript(exponent: number): string {
  return String(exponent).replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
}

/** An integer of any size, in groups of three digits or rounded to fit. */
export function count(digits: string | number): string {
  const text = String(BigInt(digits));
  const [sign, size] = text.startsWith("-") ? ["-", text.slice(1)] : ["", text];
  if (size.length <= 12) return sign + BigInt(size).toLocaleString("en");
  const leading = String(Number(size.slice(0, 5)) + 5);
  return `${sign}${leading.charAt(0)}.${leading.slice(1, 4)}×10${superscript(size.length + leading.length - 6)}`;
}

/** The zoom as a ratio of pixels to cells. */
export function zoomRatio(scale: number): string {
  if (scale >= 0) return `${Number((2 ** scale).toFixed(scale < 3 ? 1 : 0))}:1`;
  if (scale > -13) return `1:${Number((2 ** -scale).toFixed(scale > -3 ? 1 : 0))}`;
  return `1:2${superscript(Math.round(-scale))}`;
}

/** A message may start with a file's name, whose case stays. */
export function sentence(message: string): string {
  const opened = /^\S*[.:]\S*/.test(message) ? message : message.charAt(0).toUpperCase() + message.slice(1);
  return /[.!?]$/.test(opened) ? opened : `${opened}.`;
}

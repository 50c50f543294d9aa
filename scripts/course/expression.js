// The arithmetic inside a lesson's {{ }}: numbers, figures of runs, + - * /, comparisons and "and".

/** How far apart, as a share of the right side, the two sides of ~ may be. */
export const nearness = 0.15;

/** @typedef {number | boolean} Value */

/** From the loosest binding to the tightest. @type {Record<string, (a: any, b: any) => Value>[]} */
const levels = [
  { and: (a, b) => a && b },
  {
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
    "=": (a, b) => a === b,
    "~": (a, b) => Math.abs(a - b) <= nearness * Math.abs(b),
  },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b },
];

/**
 * Works out an expression, and lists the figures that it read.
 * @param {string} text
 * @param {(name: string) => number} figure
 */
export function evaluate(text, figure) {
  const tokens = text.match(/[\w.]+|[<>]=|\S/g) ?? [];
  /** @type {Map<string, number>} */
  const read = new Map();
  let next = 0;
  const unexpected = () => new Error(next < tokens.length ? `"${tokens[next]}" is out of place` : "it ends too soon");

  /** @returns {Value} */
  function operand() {
    const token = tokens[next] ?? "";
    if (!/^[\w(]/.test(token)) throw unexpected();
    next++;
    if (token === "(") {
      const value = operation(0);
      if (tokens[next] !== ")") throw unexpected();
      next++;
      return value;
    }
    if (/^\d+(\.\d+)?$/.test(token)) return Number(token);
    read.set(token, figure(token));
    return figure(token);
  }

  /** @param {number} level @returns {Value} */
  function operation(level) {
    if (level === levels.length) return operand();
    let left = operation(level + 1);
    while (Object.hasOwn(levels[level], tokens[next])) {
      const operator = tokens[next++];
      const right = operation(level + 1);
      const wanted = operator === "and" ? "boolean" : "number";
      if (typeof left !== wanted || typeof right !== wanted)
        throw new Error(`"${operator}" takes two ${operator === "and" ? "comparisons" : "numbers"}`);
      left = levels[level][operator](left, right);
      if (typeof left === "number" && !Number.isFinite(left)) throw new Error("it divides by zero");
    }
    return left;
  }

  const value = operation(0);
  if (next < tokens.length) throw unexpected();
  return { value, read };
}

// Fills in a lesson's figures, holds its claims to the simulator, and finds figures that were typed by hand.
import { evaluate } from "./expression.js";

/**
 * @typedef {object} Problem
 * @property {number} line
 * @property {string} cause
 * @property {boolean} [warning] true of a figure that nothing checks, which may yet be right
 */

/** Code, in a block or in a line, and comments. Braces and numbers there are left alone. */
const verbatim =
  /^(?<fence>`{3,}|~{3,})[\s\S]*?^\k<fence>|`[^`\n]*`|<!--[\s\S]*?-->|<(?<tag>script|pre)\b[\s\S]*?<\/\k<tag>>/;
const verbatimOrBraces = new RegExp(`${verbatim.source}|\\{\\{(?<inside>[^{}]*)\\}\\}`, "gm");

const quantity = String.raw`(\d[\d,.]*|two|three|four|five|six|seven|eight|nine|ten|twelve|sixteen|\w+ty|\w*hundreds?( of)?|thousands?( of)?)`;
const unit = String.raw`(cycles?|times|instructions|sectors|passes|conflicts|races|per\s?cent)\b`;
const comparison = String.raw`\b(faster|slower|quicker|fastest|slowest|(twice|half)\s+(as|the\s+(time|cycles)))\b`;
const bare = new RegExp(
  String.raw`\b${quantity}(\s*%|\s*×(?!\s*\d)|\s+(more\s+|fewer\s+|warp\s+)?${unit})|${comparison}`,
  "gi",
);

/** @param {string} text @param {number} offset */
export const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;

/** @param {number} value */
export function written(value) {
  return value.toLocaleString("en-US", { maximumFractionDigits: value < 1 ? 2 : value < 10 ? 1 : 0 });
}

/**
 * Returns the text that stands for what is inside a pair of braces. It throws if that is a false claim.
 * @param {string} inside "FIGURE", "FIGURE %" or "WORDS: COMPARISON"
 * @param {(name: string) => number} figure
 */
function resolve(inside, figure) {
  const colon = inside.lastIndexOf(":");
  const [, expression, percent] = /^([\s\S]*?)(%?)\s*$/.exec(inside.slice(colon + 1)) ?? [];
  const { value, read } = evaluate(expression, figure);
  if (read.size === 0) throw new Error("it names no figure of a run");
  if (colon < 0) {
    if (typeof value !== "number") throw new Error('a comparison needs words before it, as in "slower than: a > b"');
    return percent ? `${Math.round(value * 100)}%` : written(value);
  }
  if (typeof value !== "boolean") throw new Error("the words need a comparison after the colon");
  if (!value) throw new Error(`it is false, with ${[...read].map((pair) => pair.join(" = ")).join(", ")}`);
  return inside.slice(0, colon).trim();
}

/**
 * Replaces each {{ }} of some Markdown by its text.
 * @param {string} markdown
 * @param {(name: string) => number} figure
 */
export function fill(markdown, figure) {
  /** @type {Problem[]} */
  const problems = [];
  let claims = 0;
  const text = markdown.replace(verbatimOrBraces, (match, _fence, _tag, inside, offset) => {
    if (inside === undefined) return match;
    claims++;
    try {
      // Markdown would take "2." at the start of a line for an item of a list.
      const startsList = markdown[offset - 1] === "\n" && /[.)]/.test(markdown.charAt(offset + match.length));
      return resolve(inside, figure) + (startsList ? "\\" : "");
    } catch (error) {
      const cause = `${match.replace(/\s+/g, " ")}: ${/** @type {Error} */ (error).message}`;
      problems.push({ line: lineAt(markdown, offset), cause });
      return inside.includes(":") ? inside.slice(0, inside.lastIndexOf(":")) : "?";
    }
  });
  return { text, claims, problems };
}

/**
 * Finds the performance figures and comparisons that stand outside braces. A question claims nothing.
 * @param {string} markdown
 * @returns {Problem[]}
 */
export function bareFigures(markdown) {
  const prose = markdown.replace(verbatimOrBraces, (match) => match.replace(/[^\n]/g, "_"));
  const isQuestion = (/** @type {number} */ from) => /[.!?](?=[\s*_<]|$)|\n\n/.exec(prose.slice(from))?.[0] === "?";
  return [...prose.matchAll(bare)]
    .filter((match) => !isQuestion(match.index))
    .map((match) => ({
      line: lineAt(markdown, match.index),
      cause: `nothing checks "${match[0].replace(/\s+/g, " ")}"; write it as a figure or a claim in {{ }}`,
      warning: true,
    }));
}

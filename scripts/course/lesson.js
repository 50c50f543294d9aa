// Turns one lesson's Markdown into HTML, with its figures from the simulator.
import { Marked } from "marked";
import { bareFigures, fill, lineAt } from "./claims.js";
import { blockRun, elementRuns, recordedRuns, shownChange } from "./runs.js";
import { numbersIn } from "./simulate.js";
import { changeCard, codeBlock, recordedTable } from "./widgets.js";

/** @typedef {import("./claims.js").Problem} Problem */
/** @typedef {import("./runs.js").Run} Run */
/** @typedef {import("./simulate.js").Figures} Figures */

/**
 * @typedef {object} Place
 * @property {string} folder where the lesson's files are
 * @property {string} address that folder's path in the site, such as "lessons/divergence/"
 * @property {(folder: string, run: Run) => Figures} simulate
 */

/** A lesson's runs, in the order in which it names them, and what they gave. */
class Runs {
  /** @type {Map<string, Run>} */
  named = new Map();
  /** @type {Map<string, Figures>} */
  figures = new Map();
  /** What stands in the page for each of the lesson's own blocks, by the block's Markdown. @type {Map<string, string>} */
  widgets = new Map();

  /** @param {Place} place */
  constructor(place) {
    this.place = place;
  }

  /** @param {Run} run */
  add(run) {
    if (!/^[a-z]\w*$/i.test(run.name)) throw new Error(`"${run.name}" cannot name a run: use letters, digits and _`);
    if (this.named.has(run.name)) throw new Error(`two runs are called "${run.name}"`);
    this.named.set(run.name, run);
    const simulated = this.place.simulate(this.place.folder, run);
    this.figures.set(run.name, { ...simulated, ...Object.fromEntries(numbersIn(run.recorded, "recorded")) });
  }

  /** @param {import("marked").Token} token */
  read(token) {
    const { folder, address } = this.place;
    if (token.type === "html" || token.type === "paragraph") {
      for (const run of elementRuns(token.raw.replace(/`[^`]*`|<!--[\s\S]*?-->/g, ""))) this.add(run);
    } else if (token.type === "code" && /^run\b/.test(token.lang ?? "")) {
      const run = blockRun(token.lang, token.text, this.named, folder);
      this.widgets.set(
        token.raw.trim(),
        /\shidden\s*$/.test(token.lang) ? "" : changeCard(run, shownChange(run, token.text, folder)),
      );
      this.add(run);
    } else if (token.type === "code" && token.lang === "recorded") {
      const runs = recordedRuns(token.text, folder);
      for (const run of runs) this.add(run);
      const rows = runs.map((run) => ({ ...run, simulated: this.figure(`${run.name}.cycles`) }));
      this.widgets.set(token.raw.trim(), recordedTable(rows, address));
    }
  }

  /** @param {string} name such as "split.stalls.barrier" */
  figure = (name) => {
    const [run, ...path] = name.split(".");
    const [figures, key] = [this.figures.get(run), path.join(".")];
    if (!figures) throw new Error(this.named.has(run) ? `"${run}" did not run` : `no run is called "${run}"`);
    if (!Object.hasOwn(figures, key))
      throw new Error(`"${run}" has no figure "${key}"; "warpline run --json" lists a report's`);
    return figures[key];
  };
}

/** @param {Map<string, string>} widgets */
function renderer(widgets) {
  return new Marked({
    renderer: {
      code: ({ raw, text }) => widgets.get(raw.trim()) ?? codeBlock(text),
      heading({ tokens, depth, text }) {
        const id = text
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join("-");
        return `<h${depth}${id ? ` id="part-${id}"` : ""}>${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
    // Markdown takes a line with both tags of an unknown element for a paragraph, which is too narrow for ours.
    hooks: {
      postprocess: (html) => html.replace(/<p>(<warpline-(sim|assignment)\b[\s\S]*?<\/warpline-\2>)<\/p>/g, "$1"),
    },
  });
}

/**
 * Renders a lesson. Its first heading is its title, and its first paragraph its summary.
 * @param {string} markdown
 * @param {Place} place
 */
export function renderLesson(markdown, place) {
  const runs = new Runs(place);
  /** @type {Problem[]} */
  const problems = [];
  let offset = 0;
  for (const token of new Marked().lexer(markdown)) {
    offset = Math.max(offset, markdown.indexOf(token.raw, offset));
    const line = lineAt(markdown, offset);
    try {
      runs.read(token);
    } catch (error) {
      problems.push({ line, cause: /** @type {Error} */ (error).message });
    }
  }
  const filled = fill(markdown, runs.figure);
  const html = renderer(runs.widgets).parse(filled.text, { async: false });
  const textOf = (/** @type {RegExp} */ pattern) => pattern.exec(html)?.[1].replace(/<[^>]*>/g, "");
  const title = textOf(/<h1[^>]*>([\s\S]*?)<\/h1>/);
  if (!title) problems.push({ line: 1, cause: 'the page has no title; start it with a line "# Title"' });
  return {
    html,
    /** These two are HTML with no tags. */
    title: title ?? "Untitled",
    summary: textOf(/<p>([\s\S]*?)<\/p>/) ?? "",
    claims: filled.claims,
    problems: [...problems, ...filled.problems, ...bareFigures(markdown)].sort((a, b) => a.line - b.line),
  };
}

// Renders a course: a folder with lessons/ and assignments/, each holding a folder for each page.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { dist, root } from "../project.js";
import { listOf, neighboursOf, pageOf } from "./layout.js";
import { renderLesson } from "./lesson.js";
import { decoded } from "./runs.js";
import { simulator } from "./simulate.js";

const allSections = [
  { name: "lessons", title: "Lessons", page: "Lesson" },
  { name: "assignments", title: "Assignments", page: "Assignment" },
];

/** A solution that was left beside its assignment must not reach the site. @param {string} path */
const isPublished = (path) => !/^\.|solution/i.test(basename(path));

/**
 * The pages of a section, in the order of their folders' names. The number that orders them is no part of a
 * page's address, so a link outlives a new order.
 * @param {string} folder
 */
function pagesIn(folder) {
  if (!existsSync(folder)) return [];
  const pages = readdirSync(folder)
    .filter((name) => isPublished(name) && existsSync(join(folder, name, "index.md")))
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((name) => ({ source: join(folder, name), name: name.replace(/^\d+[-_ ]+(?=.)/, "") }));
  for (const page of pages) {
    const first = pages.find((other) => other.name === page.name);
    if (first !== page) throw new Error(`${first?.source} and ${page.source} would have the same address; rename one`);
  }
  return pages;
}

/**
 * Writes a course's pages into a site, in place of any that it has. Returns what is wrong with them, and how many
 * figures and claims were checked.
 * @param {string} source
 * @param {string} site the site's folder
 */
export function renderCourse(source, site) {
  const sections = allSections
    .map((section) => ({ ...section, pages: pagesIn(join(source, section.name)) }))
    .filter((section) => section.pages.length > 0);
  if (sections.length === 0) throw new Error(`${source} holds no course; a lesson is lessons/NAME/index.md inside it`);
  for (const { name } of allSections) rmSync(join(site, name), { recursive: true, force: true });

  const simulate = simulator();
  /** @type {(import("./claims.js").Problem & { file: string })[]} */
  const problems = [];
  let claims = 0;
  /** @param {string} file @param {string} address @param {string} [otherwise] the Markdown, if there is no file */
  const render = (file, address, otherwise = "") => {
    const markdown = existsSync(file) ? decoded(readFileSync(file)) : otherwise;
    const lesson = renderLesson(markdown, { folder: join(site, address), address, simulate });
    problems.push(...lesson.problems.map((problem) => ({ file, ...problem })));
    claims += lesson.claims;
    return lesson;
  };
  /** @param {string} address @param {{ title: string, summary: string }} page @param {string} body */
  const write = (address, { title, summary }, body) => {
    const up = address.replace(/[^/]+/g, "..");
    writeFileSync(join(site, address, "index.html"), pageOf({ up, title, summary, body, sections }));
  };

  // Every page's files come first, since one page may run another's.
  for (const section of sections) {
    mkdirSync(join(site, section.name), { recursive: true });
    for (const page of section.pages)
      cpSync(page.source, join(site, section.name, page.name), { recursive: true, filter: isPublished });
  }
  for (const section of sections) {
    const entries = [];
    for (const page of section.pages) {
      const address = `${section.name}/${page.name}/`;
      entries.push({ ...page, address, ...render(join(page.source, "index.md"), address) });
    }
    for (const [index, entry] of entries.entries()) {
      const place = `<p class="place">${section.page} ${index + 1} of ${entries.length}</p>\n`;
      write(entry.address, entry, place + entry.html + neighboursOf(entries, index));
    }
    const front = render(join(source, section.name, "index.md"), `${section.name}/`, `# ${section.title}`);
    write(`${section.name}/`, front, front.html + listOf(entries));
  }
  return { problems, claims };
}

/**
 * Renders a teacher's course into dist/, or else ours, and prints what is wrong with it. A teacher's false claim
 * fails the build. Ours fails a test instead, so that the site can be built while the timing model is changed.
 * @param {string} [folder]
 */
export function buildCourse(folder) {
  try {
    const { problems, claims } = renderCourse(folder ?? join(root, "public"), dist);
    for (const { file, line, cause, warning } of problems)
      console.error(`${file}:${line}: ${warning ? "warning: " : ""}${cause}`);
    if (folder && problems.some((problem) => !problem.warning)) process.exitCode = 1;
    else if (folder) console.log(`The course is in ${dist}. Figures and claims checked: ${claims}.`);
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    process.exitCode = 1;
  }
}

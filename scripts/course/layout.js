// The page around a lesson, and the lists that lead to lessons.

/**
 * @typedef {object} Entry a lesson or an assignment
 * @property {string} name its folder in the site
 * @property {string} title HTML
 * @property {string} summary HTML
 */

/**
 * @param {object} page
 * @param {string} page.up the path from the page to the site's root
 * @param {string} page.title HTML
 * @param {string} page.summary HTML with no tags or quotes
 * @param {string} page.body
 * @param {{ name: string, title: string }[]} page.sections
 */
export function pageOf({ up, title, summary, body, sections }) {
  const links = sections.map((section) => `<a href="${up}${section.name}/">${section.title}</a>`);
  const simulator = body.includes("<warpline-") ? `<script type="module" src="${up}warpline.js"></script>\n` : "";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="${summary}">
<title>${title} · Warpline</title>
<link rel="icon" href="${up}icon.svg">
<link rel="stylesheet" href="${up}course.css">
<script type="module" src="${up}course.js"></script>
${simulator}</head>
<body>
<header><nav aria-label="Site">
<a class="home" href="${up}"><img src="${up}icon.svg" alt="" width="24" height="24">Warpline</a>
${links.join("\n")}
<button type="button" class="theme" hidden></button>
</nav></header>
<main>
${body}
</main>
</body>
</html>
`;
}

/** @param {Entry[]} entries */
export function listOf(entries) {
  const items = entries.map(
    ({ name, title, summary }) => `<li><a href="${encodeURIComponent(name)}/">${title}</a><p>${summary}</p></li>`,
  );
  return `<ol class="contents">\n${items.join("\n")}\n</ol>`;
}

/** The links to the pages before and after one. @param {Entry[]} entries @param {number} index */
export function neighboursOf(entries, index) {
  const link = (/** @type {Entry | undefined} */ entry, /** @type {string} */ rel, /** @type {string} */ label) =>
    entry
      ? `<a rel="${rel}" href="../${encodeURIComponent(entry.name)}/"><small>${label}</small>${entry.title}</a>`
      : "";
  const links = link(entries[index - 1], "prev", "Previous") + link(entries[index + 1], "next", "Next");
  return links && `<nav class="neighbours" aria-label="Previous and next">${links}</nav>`;
}

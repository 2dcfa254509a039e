// An embed as text to paste, for each kind of host.

/**
 * @typedef {object} Embed
 * @property {string} site The address of the folder that holds the site.
 * @property {string} title
 * @property {string} link
 * @property {[name: string, value: string][]} options
 */

/** An iframe cannot size itself, and most answers fit this. */
const HEIGHT = 1100;

/** @param {Embed} embed */
export function address({ site, link, options }) {
  const query = options.map(([name, value]) => `${name}=${encodeURIComponent(value).replaceAll("%2C", ",")}`);
  return `${site}embed.html?${query.join("&")}${link}`;
}

/** Braces are escaped too, since site generators read some of them as their own. @param {string} text */
function escaped(text) {
  return text.replace(/[&<>"{}\n]/g, (letter) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" })[letter] ?? `&#${letter.charCodeAt(0)};`);
}

/** @param {Embed} embed */
function element({ site, title, link, options }) {
  const attributes = [["title", title], ["link", link], ...options].map(([name, value]) => `${name}="${escaped(value)}"`);
  return [`<script src="${escaped(site)}fabric-calc.js" defer></script>`, `<div><fabric-calc ${attributes.join(" ")}></fabric-calc></div>`];
}

/** @type {Record<string, { note: string, write: (embed: Embed) => string }>} */
export const SNIPPETS = {
  Iframe: {
    note: "For a course platform that allows no scripts.",
    write: (embed) => `<iframe src="${escaped(address(embed))}" title="${escaped(embed.title)}" width="100%" height="${HEIGHT}" loading="lazy" style="border: 0"></iframe>`,
  },
  Element: {
    note: "It sizes itself, and raises fabricalc-goal when the goal is met.",
    write: (embed) => element(embed).join("\n"),
  },
  MkDocs: {
    note: "Paste it into a Markdown page, with a blank line above and below.",
    write: (embed) => element(embed).join("\n\n"),
  },
  Sphinx: {
    note: "Paste it into a reStructuredText page.",
    write: (embed) => [".. raw:: html", "", ...element(embed).map((line) => `   ${line}`)].join("\n"),
  },
  Quarto: {
    note: "Paste it into a .qmd page that is rendered to HTML.",
    write: (embed) => ["```{=html}", ...element(embed), "```"].join("\n"),
  },
  Jupyter: {
    note: "Run it in a Python cell.",
    write: (embed) => `from IPython.display import IFrame\n\nIFrame(${JSON.stringify(address(embed))}, width="100%", height=${HEIGHT})`,
  },
};

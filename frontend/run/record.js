/** What stands behind a result: the audit, notes, changes to the scenario, and the files. */

import { changeList, differenceList } from "../changes.js";
import { byId, el, fill } from "../dom.js";
import { counted } from "../numbers.js";
import { plansButton } from "./plans.js";

/** @import { Overview, Run, Schema } from "../types.js" */

/** @type {Record<string, string>} */
const MAIN_FILES = { "results.zip": "All files (zip)", "report.pdf": "PDF report" };

/** @param {Overview} overview */
export function showAudit({ audit, notes, algorithms, replications, points = 1, simulations }) {
  const passed = audit.violations === 0;
  const badge = byId("audit-badge");
  badge.textContent = passed ? "Audit passed" : "Audit failed";
  badge.dataset.tone = passed ? "better" : "worse";
  const checked = counted(simulations ?? algorithms.length * replications * points, "simulation");
  const outcome = passed
    ? `An independent check of the records of ${checked} found no broken rule.`
    : `The check found ${counted(audit.violations, "broken rule")}. Do not rely on these figures.`;
  fill(byId("audit"), el("p", {}, outcome), bullets(audit.first));
  fill(byId("notes"), notes.length > 0 && el("h3", {}, "Notes"), bullets(notes));
}

/**
 * @param {Run} run
 * @param {Schema} schema
 */
export function showChanges({ changes, document }, schema) {
  fill(byId("changes"), changes.length > 0 && changeList(changes, schema, document));
}

/** @param {NonNullable<Overview["variants"]>} variants */
export function showVariants(variants) {
  const lists = variants.map(({ name, changes }) => {
    const same = el("p", { className: "muted" }, "The same settings as the baseline.");
    const list = changes.length > 0 ? differenceList(changes) : same;
    return el("div", { className: "variant-changes" }, el("h3", {}, name), list);
  });
  fill(byId("changes"), ...lists);
}

/** @param {Run} run */
export function showDownloads({ files }) {
  const main = Object.entries(MAIN_FILES).flatMap(([name, label]) => {
    const href = files.find((file) => file.name === name)?.url;
    const className = name.endsWith(".pdf") ? "button primary" : "button";
    return href ? [el("a", { href, download: "", className }, label)] : [];
  });
  fill(byId("main-downloads"), plansButton(files), ...main);
  const links = files.map(({ name, url }) => el("a", { href: url, download: "" }, name));
  fill(byId("downloads"), ...links.map((link) => el("li", {}, link)));
}

/** @param {string[]} sentences */
function bullets(sentences) {
  return sentences.length > 0 && el("ul", {}, ...sentences.map((text) => el("li", {}, text)));
}

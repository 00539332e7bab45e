/** The bar on the scenario page: the baseline with its variants, and what can be asked of them. */

import { answerActions } from "../answers/actions.js";
import { api } from "../api.js";
import { differenceList } from "../changes.js";
import { button, byId, el, fill } from "../dom.js";
import { counted } from "../numbers.js";
import { showFailure } from "../page.js";
import { openComparison } from "./compare-dialog.js";
import { openDialog } from "./dialog.js";
import { newVariant } from "./new-variant.js";
import { openSweep } from "./sweep-dialog.js";

/** @import { Editing, Family, Member } from "./types.js" */

/** @param {Editing} editing */
export function mountWhatIf(editing) {
  const { id } = editing.scenario;
  /** @type {Promise<Family>} */
  const family = api(`scenarios/${id}/variants/`);
  family.then((known) => showFamily(id, known), showFailure);
  /** @type {(label: string, open: () => unknown, className?: string) => HTMLElement} */
  const opener = (label, open, className = "button") =>
    button(label, () => Promise.resolve(open()).catch(showFailure), { className });
  document.getElementById("what-if-actions")?.append(
    opener("Save as variant…", () => openVariant(editing)),
    ...answerActions(editing).map(([label, open]) => opener(label, open)),
    opener("Sweep…", () => openSweep(editing)),
    opener("Compare…", async () => openComparison(editing, await family), "button primary"),
  );
}

/** @param {Editing} editing */
function openVariant(editing) {
  const variant = newVariant(editing);
  const help = "A variant keeps its own changes, and follows the baseline in everything else.";
  const content = [el("p", { className: "muted" }, help), variant.element];
  const submit = async () => {
    location.assign((await variant.save()).url);
  };
  openDialog("Save as variant", content, "Save variant", submit, editing.form);
}

/**
 * @param {string} id of the scenario on the page
 * @param {Family} family
 */
function showFamily(id, { baseline, variants }) {
  /** @type {(member: Member, label: string) => HTMLElement} */
  const tab = (member, label) =>
    el("a", { href: member.url, "aria-current": member.id === id ? "page" : undefined }, label);
  const hint = el("span", { className: "help" }, "Change something, then compare it with this.");
  fill(
    byId("family"),
    tab(baseline, "Baseline"),
    ...variants.map((variant) => tab(variant, variant.name)),
    variants.length === 0 && hint,
  );
  const own = variants.find((variant) => variant.id === id);
  if (!own) return;
  const behind = `It does not follow the baseline's latest edits: ${own.behind}`;
  const summary = `${counted(own.changes.length, "change")} from “${baseline.name}”`;
  fill(
    byId("variant-differences"),
    own.behind && el("p", { className: "notice" }, behind),
    el(
      "details",
      { open: own.changes.length <= 4 },
      el("summary", {}, summary),
      differenceList(own.changes),
    ),
  );
}

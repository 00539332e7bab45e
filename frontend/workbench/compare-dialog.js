/** Chooses what to set against the baseline, and starts the comparison. */

import { api } from "../api.js";
import { el } from "../dom.js";
import { counted } from "../numbers.js";
import { openDialog, simulationOptions } from "./dialog.js";
import { newVariant } from "./new-variant.js";

/** @import { Editing, Family, Shelved } from "./types.js" */

const TICKED_VARIANTS = 3;

/**
 * @param {Editing} editing
 * @param {Family} family
 */
export async function openComparison(editing, { baseline, variants }) {
  const { id, kind } = editing.scenario;
  const fresh = newVariant(editing);
  /** @type {Shelved[]} */
  const shelved = (await api(`library/?kind=${kind}`)).results;
  const related = new Set([baseline, ...variants].map((member) => member.id));
  /** @type {HTMLInputElement[]} */
  const boxes = [];
  /** @type {(value: string, name: string, note: string, checked: boolean) => HTMLElement} */
  const choice = (value, name, note, checked) => {
    const box = el("input", { type: "checkbox", value, checked });
    boxes.push(box);
    return el("label", { className: "tick" }, box, name, el("span", { className: "help" }, note));
  };
  const own = variants.map((variant, index) => {
    const wanted =
      id === baseline.id ? !fresh.changed && index < TICKED_VARIANTS : id === variant.id;
    return choice(variant.id, variant.name, counted(variant.changes.length, "change"), wanted);
  });
  const others = shelved
    .filter((other) => !related.has(other.id))
    .map((other) => choice(other.id, other.name, "", false));
  const options = simulationOptions(editing);
  const nothing = "There is no variant yet. Close this, change a setting, and compare again.";
  const content = [
    el("p", { className: "muted" }, `Against “${baseline.name}”, on the same random draws.`),
    fresh.changed && fresh.element,
    !fresh.changed && own.length === 0 && el("p", { className: "notice" }, nothing),
    own.length > 0 && el("fieldset", {}, el("legend", {}, "Variants"), ...own),
    others.length > 0 && el("details", {}, el("summary", {}, "Other scenarios"), ...others),
    options.element,
  ];
  const submit = async () => {
    const scenarios = [
      baseline.id,
      ...(fresh.changed ? [(await fresh.save()).id] : []),
      ...boxes.filter((box) => box.checked).map((box) => box.value),
    ];
    location.assign((await api("comparisons/", "POST", { scenarios, ...options.read() })).url);
  };
  openDialog("Compare with the baseline", content, "Run comparison", submit, editing.form);
}

/** What the server finds wrong with a draft, as lines that lead to the setting at fault. */

import { describePlace } from "../changes.js";
import { el } from "../dom.js";

/** @import { Form } from "../form/form.js" */
/** @import { Problem } from "../types.js" */

/**
 * @param {Form} form
 * @param {Problem[]} problems
 */
export function problemLines(form, problems) {
  return problems.map((problem) => {
    const words = settingOf(form, problem);
    if (!words) return el("li", {}, problemInWords(form, problem));
    const link = { type: "button", className: "link", onclick: () => form.goTo(problem.where) };
    return el("li", {}, el("button", link, words), `: ${form.wording(problem)}`);
  });
}

/**
 * @param {Form} form
 * @param {Problem} problem
 */
export function problemInWords(form, problem) {
  return [settingOf(form, problem) || problem.where, form.wording(problem)]
    .filter(Boolean)
    .join(": ");
}

/**
 * The setting at fault, as its form calls it. A problem may also lie in a file, or in the request.
 * @param {Form} form
 * @param {Problem} problem
 */
function settingOf({ draft, files, root }, { where }) {
  const isSetting = where.split(".")[0] in draft.document && !files.includes(where);
  return isSetting ? describePlace(where, root, draft.document).words : "";
}

/** A form in a modal dialog, which stays open with the reasons if the server refuses it. */

import { ApiError, describeProblem } from "../api.js";
import { algorithmLabel, button, el, fill } from "../dom.js";
import { problemInWords } from "../scenario/problems.js";

/** @import { Child } from "../dom.js" */
/** @import { Editing } from "./types.js" */

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {string} verb on its main button
 * @param {() => Promise<unknown>} action
 * @param {Editing["form"]} [edited] whose settings a refusal may be about
 */
export function openDialog(title, content, verb, action, edited) {
  const problems = el("ul", { className: "problems", "aria-live": "assertive" });
  const confirm = el("button", { className: "button primary" }, verb);
  const cancel = button("Cancel", () => dialog.close(), { className: "button" });
  const form = el(
    "form",
    {},
    el("h2", {}, title),
    el("div", { className: "stack" }, ...content),
    problems,
    el("footer", { className: "row" }, cancel, confirm),
  );
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await action();
      dialog.close();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const causes = error.problems.map((problem) =>
        edited ? problemInWords(edited, problem) : describeProblem(problem),
      );
      fill(problems, ...causes.map((cause) => el("li", {}, cause)));
    } finally {
      confirm.disabled = false;
    }
  };
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id ||= `field-${Math.random().toString(36).slice(2)}`;
  return el("div", { className: "field" }, el("label", { htmlFor: control.id }, label), control);
}

/** @param {string} value */
export function nameInput(value) {
  return el("input", { value, required: true, maxLength: 200 });
}

/**
 * The choice of algorithms, replications and seed.
 * @param {Editing} editing
 */
export function simulationOptions({ study, colours }) {
  const boxes = study.algorithms.map(({ name }) =>
    el("input", { type: "checkbox", value: name, checked: name === study.default_algorithms[0] }),
  );
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const choices = study.algorithms.map(({ name, description }, index) =>
    el(
      "label",
      { className: "tick", title: description },
      boxes[index],
      algorithmLabel(name, colours[name] ?? "#666"),
    ),
  );
  const onchange = () =>
    boxes[0].setCustomValidity(ticked().length > 0 ? "" : "Tick at least one algorithm.");
  const replications = el("input", { type: "number", min: 1, placeholder: "Automatic" });
  const seed = el("input", { type: "number", min: 0, value: 0, required: true });
  return {
    element: el(
      "div",
      { className: "stack" },
      el(
        "fieldset",
        { onchange },
        el("legend", {}, "Algorithms"),
        el("div", { className: "row ticks" }, ...choices),
      ),
      el("div", { className: "pair" }, field("Replications", replications), field("Seed", seed)),
    ),
    read: () => ({
      algorithms: ticked(),
      replications: replications.value ? replications.valueAsNumber : null,
      seed: seed.valueAsNumber,
    }),
  };
}

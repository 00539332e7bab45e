/** Chooses one or two settings and their ranges, and starts the sweep. */

import { api } from "../api.js";
import { wording } from "../changes.js";
import { el, fill, setText } from "../dom.js";
import { displayUnit, fromDisplayUnits, inDisplayUnits } from "../units.js";
import { field, openDialog, simulationOptions } from "./dialog.js";

/** @import { Editing, Sweepable } from "./types.js" */

const STEPS = 5;
const MOST_STEPS = 50;

/** @param {Editing} editing */
export async function openSweep(editing) {
  const { scenario, form } = editing;
  const { document } = form.draft;
  /** @type {Sweepable[]} */
  const settings = await api(`scenarios/${scenario.id}/sweepable/`, "POST", { document });
  const axes = [
    axisChoice("Setting", settings, true),
    axisChoice("Second setting", settings, false),
  ];
  const options = simulationOptions(editing);
  const help = "One setting gives curves, and two a heat map. Every point meets the same draws.";
  const content = [el("p", { className: "muted" }, help), ...axes.map((axis) => axis.element)];
  const submit = async () => {
    const body = { scenario: scenario.id, document, settings: axes.flatMap((axis) => axis.read()) };
    location.assign((await api("sweeps/", "POST", { ...body, ...options.read() })).url);
  };
  openDialog("Sweep", [...content, options.element], "Run sweep", submit, editing.form);
}

/**
 * @param {string} label
 * @param {Sweepable[]} settings
 * @param {boolean} required
 */
function axisChoice(label, settings, required) {
  const groups = Map.groupBy(settings, ({ label, advanced }) => {
    return advanced ? "Advanced" : label.includes(" › ") ? label.split(" › ")[0] : "General";
  });
  const ordered = [...groups].sort(
    ([a], [b]) => Number(a === "Advanced") - Number(b === "Advanced"),
  );
  const select = el(
    "select",
    { required },
    el("option", { value: "" }, required ? "Choose a setting" : "None"),
    ...ordered.map(([label, members]) =>
      el("optgroup", { label }, ...members.map((s) => el("option", { value: s.path }, s.label))),
    ),
  );
  const range = el("div", { className: "stack" });
  /** @type {() => unknown[]} */
  let values = () => [];
  select.onchange = () => {
    const setting = settings.find(({ path }) => path === select.value);
    fill(range);
    if (setting) values = (setting.choices.length > 0 ? choices : numbers)(setting, range);
  };
  return {
    element: el("div", { className: "stack" }, field(label, select), range),
    read: () => (select.value ? [{ path: select.value, values: values() }] : []),
  };
}

/**
 * @param {Sweepable} setting
 * @param {HTMLElement} container
 */
function choices(setting, container) {
  const boxes = setting.choices.map(() => el("input", { type: "checkbox", checked: true }));
  const ticks = setting.choices.map((choice, index) =>
    el("label", { className: "tick" }, boxes[index], wording(choice)),
  );
  fill(container, el("div", { className: "row ticks" }, ...ticks));
  return () => setting.choices.filter((_, index) => boxes[index].checked);
}

/**
 * @param {Sweepable} setting
 * @param {HTMLElement} container
 */
function numbers(setting, container) {
  const { unit, whole } = setting;
  const [from, to] = suggestedRange(setting).map((value) =>
    el("input", {
      type: "number",
      step: whole ? 1 : "any",
      required: true,
      value: inDisplayUnits(value, unit),
    }),
  );
  const steps = el("input", {
    type: "number",
    min: 2,
    max: MOST_STEPS,
    required: true,
    value: STEPS,
  });
  const shown = () => {
    const count = Math.min(Math.max(steps.valueAsNumber || 2, 2), MOST_STEPS);
    const step = (to.valueAsNumber - from.valueAsNumber) / (count - 1);
    const spaced = Array.from({ length: count }, (_, index) => from.valueAsNumber + index * step);
    return [...new Set(spaced.map((v) => (whole ? Math.round(v) : Number(v.toPrecision(6)))))];
  };
  const suffix = unit ? ` (${displayUnit(unit)})` : "";
  const listed = el("p", { className: "help", role: "status" });
  const oninput = () =>
    setText(listed, shown().every(Number.isFinite) ? `Tries ${shown().join(", ")}` : "");
  const fields = [field(`From${suffix}`, from), field(`To${suffix}`, to), field("Steps", steps)];
  fill(container, el("div", { className: "pair", oninput }, ...fields), listed);
  oninput();
  return () => shown().map((value) => fromDisplayUnits(value, unit));
}

/**
 * Around the present value, and inside the setting's limits.
 * @param {Sweepable} setting
 */
function suggestedRange({ value, low, high, whole }) {
  if (typeof value !== "number") return ["", ""];
  if (value === 0) return [0, Math.min(high ?? 10, 10)];
  const ends = [0.5 * value, whole ? Math.max(1.5 * value, value + 3) : 1.5 * value];
  const [from, to] = ends.sort((a, b) => a - b).map((end) => (whole ? Math.round(end) : end));
  // A limit may itself be excluded, so a range that reaches one stops at the present value.
  const inside = [from < (low ?? -Infinity) ? value : from, to >= (high ?? Infinity) ? value : to];
  return inside.map((end) => Number(end.toPrecision(6)));
}

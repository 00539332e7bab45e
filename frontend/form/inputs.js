/** The control for one number, text, date, choice or switch. */

import { button, el } from "../dom.js";
import { fromDisplayUnits, inDisplayUnits } from "../units.js";
import { branchFor, fromPreset, inWords } from "./schema.js";

/** @import { Path, Schema, Untyped } from "../types.js" */
/** @import { Form } from "./form.js" */

const LONG_TEXT = 500;
const LOCAL_TIME = /^(\d{4}-\d\d-\d\dT[\d:]+)?$/;

/**
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 * @param {boolean} optional an empty control then stands for null
 * @returns {HTMLElement}
 */
export function scalarInput(form, schema, path, optional) {
  const control = build(form, schema, path, optional);
  control.id = form.idOf(path);
  return control;
}

/** @type {typeof scalarInput} */
function build(form, schema, path, optional) {
  const value = form.draft.get(path);
  const set = (/** @type {unknown} */ next) => form.draft.set(path, next);
  if (schema.presets) return presetChoice(form, schema, path);
  const listed = (/** @type {unknown[]} */ values) => [
    ...new Set([...(optional ? [null] : []), ...values, form.draft.get(path)]),
  ];
  // The folders of a `../maps/city.osm` mean nothing once it is uploaded.
  const fileName = (/** @type {string} */ name) =>
    name.replace(/.*\.\.\/(.*\/)?/, "") || "None yet";
  if (path.at(-1) === "file") return choice(listed(form.files), value, set, fileName);
  if (schema.enum) return choice(listed(schema.enum), value, set);
  const names = () => form.advice.choicesAt?.(path);
  if (names())
    return nameChoice(
      () => listed(names() ?? []),
      () => form.draft.get(path),
      set,
    );
  if (schema.type === "boolean") {
    if (optional) return choice([null, true, false], value, set, (yes) => (yes ? "Yes" : "No"));
    const box = el("input", { type: "checkbox", checked: value, onchange: () => set(box.checked) });
    return box;
  }
  const placeholder = optional ? "Not set" : undefined;
  if (schema.type === "integer" || schema.type === "number") {
    return numberInput(schema, value, set, placeholder);
  }
  const type = textType(schema, value ?? "");
  const isClock = type.includes("time");
  const input =
    schema.maxLength > LONG_TEXT ? el("textarea", { rows: 2 }) : el("input", { type, placeholder });
  if (path.at(-1) === "timezone") input.setAttribute("list", timeZones().id);
  // Clocks are stored with their seconds, which nobody needs to see.
  input.value = isClock ? (value ?? "").replace(/(\d\d:\d\d):00$/, "$1") : (value ?? "");
  /** @type {Path[]} */
  let followers = [];
  // Asked before the first key, since a name that is half typed may be another's.
  input.onfocus = () => {
    followers = form.advice.followersOf?.(path) ?? [];
  };
  input.oninput = () => {
    const text = isClock ? input.value.replace(/(^|T)\d\d:\d\d$/, "$&:00") : input.value;
    form.draft.set(path, optional && text === "" ? null : text, followers);
    for (const each of followers) relist(document.getElementById(form.idOf(each)));
  };
  return input;
}

/**
 * @param {Schema} schema
 * @param {unknown} value in the schema's unit
 * @param {(value: unknown) => void} set
 * @param {string | undefined} placeholder
 */
export function numberInput(schema, value, set, placeholder) {
  const { unit } = schema;
  const input = el("input", {
    type: "number",
    step: schema.type === "integer" ? 1 : "any",
    min: inDisplayUnits(schema.minimum ?? schema.exclusiveMinimum, unit),
    max: inDisplayUnits(schema.maximum ?? schema.exclusiveMaximum, unit),
    value: typeof value === "number" ? inDisplayUnits(value, unit) : "",
    placeholder,
  });
  // A mistyped number reads as empty. It must be refused, and not pass for "no limit".
  const empty = () => (input.validity.badInput ? "not a number" : null);
  input.oninput = () =>
    set(input.value === "" ? empty() : fromDisplayUnits(input.valueAsNumber, unit));
  return input;
}

/**
 * A choice among names that the user may have changed since it was built.
 * @param {() => unknown[]} names
 * @param {() => unknown} chosen
 * @param {(value: unknown) => void} set
 */
function nameChoice(names, chosen, set) {
  const select = el("select", { onchange: () => set(select.value || null) });
  select.onfocus = () => {
    const options = names().map((name) =>
      el("option", { value: name ?? "" }, `${name ?? "Not set"}`),
    );
    select.replaceChildren(...options);
    select.selectedIndex = names().indexOf(chosen());
  };
  relist(select);
  return select;
}

/** @param {HTMLElement | null} select made by `nameChoice` */
function relist(select) {
  select?.dispatchEvent(new FocusEvent("focus"));
}

function timeZones() {
  const id = "time-zones";
  const options = () => Intl.supportedValuesOf("timeZone").map((value) => el("option", { value }));
  return (
    document.getElementById(id) ?? document.body.appendChild(el("datalist", { id }, ...options()))
  );
}

/**
 * Fills the settings beside it from the chosen preset.
 * @param {Form} form
 * @param {Schema} schema
 * @param {Path} path
 */
function presetChoice(form, schema, path) {
  const { draft, root } = form;
  const [parent, key] = [path.slice(0, -1), path[path.length - 1]];
  const object = branchFor(form.schemaAt(parent), draft.get(parent), root) ?? {};
  return choice(Object.keys(schema.presets), draft.get(path), (name) =>
    draft.reshape(parent, fromPreset(object, key, String(name), root)),
  );
}

/**
 * Lets a `file` setting name a file that the scenario does not have yet.
 * @param {Form} form
 * @param {Path} path
 */
export function uploadButton(form, path) {
  const picker = el("input", { type: "file", hidden: true });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    form.uploads.set(file.name, file);
    form.onUpload(file);
    form.draft.reshape(path, file.name);
  };
  const id = `${form.idOf(path)}:upload`;
  return el(
    "div",
    {},
    picker,
    button("Upload a file…", () => picker.click(), { id }),
  );
}

/**
 * @param {Schema} schema
 * @param {string} value
 */
function textType({ format }, value) {
  // The browser's picker cannot hold a UTC offset.
  if (format === "date-time") return LOCAL_TIME.test(value) ? "datetime-local" : "text";
  return format === "date" || format === "time" ? format : "text";
}

/**
 * @param {unknown[]} values
 * @param {unknown} chosen
 * @param {(value: unknown) => void} set
 * @param {(value: Untyped) => string} [word]
 */
function choice(values, chosen, set, word = inWords) {
  const select = el(
    "select",
    { selectedIndex: values.indexOf(chosen), onchange: () => set(values[select.selectedIndex]) },
    ...values.map((value) => el("option", { value }, value == null ? "Not set" : word(value))),
  );
  return select;
}

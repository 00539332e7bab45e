/** Asks for the target, the costs and the candidate places, and starts the sizing. */

import { api } from "../api.js";
import { el } from "../dom.js";
import { field, openDialog } from "../workbench/dialog.js";
import { CandidateEditor } from "./candidates.js";

/** @import { Untyped } from "../types.js" */
/** @import { Editing } from "../workbench/types.js" */

const STYLE = new URL("style.css", import.meta.url).href;
const DEFAULT_SCHEDULER = "nearest";
const NUMBERS = String.raw`\s*(\d+(\.\d+)?(\s*[,;]\s*|\s+|$))*`;

/** @param {Editing} editing */
export function openSizing(editing) {
  const { scenario, study, form } = editing;
  const edited = structuredClone(form.draft.document);
  const fleets = /** @type {Untyped[]} */ (edited.fleets ?? []);
  const stations = /** @type {Untyped[]} */ (edited.stations ?? []);
  // A log's drivers cannot go elsewhere, so a wait that holds only overall would give some up.
  const apart = Boolean(edited.sessions) && fleets.length === 0 && stations.length !== 1;
  const sizing = edited.sizing ?? { target: { each_station: apart } };
  sizing.candidates ??= [];
  sizing.target = { ...defaultTarget(study.schema), ...sizing.target };
  edited.finance = { ...edited.finance, costs: { ...edited.finance?.costs } };
  edited.tariff = { ...edited.tariff };
  const { target } = sizing;
  const { costs } = edited.finance;
  const places = fleets.length > 0 && new CandidateEditor(sizing.candidates, editing);
  const options = { algorithm: DEFAULT_SCHEDULER, replications: null, seed: 0 };
  const scheduler = el(
    "select",
    { onchange: () => Object.assign(options, { algorithm: scheduler.value }) },
    ...study.algorithms.map(({ name }) =>
      el("option", { selected: name === DEFAULT_SCHEDULER }, name),
    ),
  );
  const percent = { max: 100, placeholder: "Any" };
  const share = { max: 100, required: true };
  const money = { required: true };
  const content = [
    el("link", { rel: "stylesheet", href: STYLE }),
    group(
      "Target",
      row(
        number("95th-percentile wait, at most (min)", target, "wait_p95_min"),
        number("Energy delivered, at least (%)", target, "delivered_pct", share),
        number("Requests served, at least (%)", target, "served_pct", percent),
        number("Mean delay, at most (min)", target, "delay_mean_min"),
        edited.air_services?.length > 0 &&
          number("Flights on time, at least (%)", target, "on_time_pct", share),
        fleets.some(({ depot }) => depot) &&
          number("Ready by departure, at least (%)", target, "ready_pct", percent),
      ),
      tick("Keep the wait at each station, not only overall", target, "each_station"),
    ),
    group(
      "Capital cost of a station",
      row(
        number("Fixed", costs, "fixed", money),
        number("Each port", costs, "per_port", money),
        number("Each kW of a port", costs, "per_port_kw", money),
        number("Each kW from the grid", costs, "per_grid_kw", money),
      ),
      el("p", { className: "help" }, costsHelp(stations)),
    ),
    group(
      "Electricity",
      row(
        number("Price of a kWh", edited.tariff, "price_per_kwh", { placeholder: "Not set" }),
        number("Demand charge, each kW and month", edited.tariff, "demand_charge_per_kw", money),
      ),
    ),
    group(
      "What may change besides the number of ports",
      row(
        numbers("Port powers to try (kW)", sizing, "powers_kw", "Such as 22, 50, 150"),
        numbers("Grid connections to try (kW)", sizing, "grid_limits_kw", "Such as 50, 100, 250"),
        number("Most ports at a station", sizing, "max_ports", { min: 1, step: 1 }),
      ),
      el(
        "div",
        { className: "row ticks" },
        tick("Keep existing ports", sizing, "keep_ports"),
        places && tick("Stations may close", sizing, "may_close"),
      ),
    ),
    places && group("Candidate places", places.element),
    row(
      field("Scheduler", scheduler),
      number("Replications", options, "replications", {
        min: 1,
        step: 1,
        placeholder: "Automatic",
      }),
      number("Seed", options, "seed", { step: 1, required: true }),
    ),
  ];
  const submit = async () => {
    const body = { scenario: scenario.id, document: edited, sizing, ...options };
    const { url } = await api("sizings/", "POST", body);
    form.draft.edit((write) => {
      for (const key of ["finance", "tariff"]) write([key], edited[key]);
      write(["sizing"], sizing);
    });
    location.assign(url);
  };
  openDialog("Find the cheapest network", content, "Run sizing", submit, editing.form);
  const dialog = scheduler.closest("dialog");
  dialog?.classList.add("sizing");
  if (!places) return;
  dialog?.addEventListener("close", () => places.close());
  return places.showMap();
}

/** @param {Untyped} schema of the scenario */
function defaultTarget(schema) {
  const settings = Object.entries(schema.$defs.Target.properties);
  return Object.fromEntries(settings.map(([key, setting]) => [key, setting.default ?? null]));
}

/** @param {Untyped[]} stations */
function costsHelp(stations) {
  const own = stations.filter(({ costs }) => costs).map(({ name }) => name);
  if (own.length > 0) return `These keep the costs that they state themselves: ${own.join(", ")}.`;
  return "With no costs, the network with the fewest ports wins.";
}

/** @type {(legend: string, ...children: HTMLElement[]) => HTMLElement} */
const group = (legend, ...children) =>
  el("fieldset", { className: "stack" }, el("legend", {}, legend), ...children);

/** @type {(...fields: (HTMLElement | false)[]) => HTMLElement} */
const row = (...fields) => el("div", { className: "sizing-fields" }, ...fields);

/** @type {(label: string, owner: Untyped, key: string, more?: object) => HTMLElement} */
function number(label, owner, key, more = {}) {
  const value = owner[key] ?? ("required" in more ? 0 : "");
  const input = el("input", {
    type: "number",
    min: 0,
    step: "any",
    placeholder: "Any",
    value,
    ...more,
  });
  input.oninput = () => {
    owner[key] = input.value ? input.valueAsNumber : null;
  };
  return field(label, input);
}

/** @type {(label: string, owner: Untyped, key: string, placeholder: string) => HTMLElement} */
function numbers(label, owner, key, placeholder) {
  const value = (owner[key] ?? []).join(", ");
  // A comma between digits could be a decimal one, so it must be followed by a space.
  const pattern = `(?!.*\\d,\\d)${NUMBERS}`;
  const input = el("input", { value, placeholder, pattern, title: "Numbers such as 7.4, 22, 50" });
  input.oninput = () => {
    owner[key] = (input.value.match(/[\d.]+/g) ?? []).map(Number);
  };
  return field(label, input);
}

/** @type {(label: string, owner: Untyped, key: string) => HTMLElement} */
function tick(label, owner, key) {
  const box = el("input", { type: "checkbox", checked: Boolean(owner[key]) });
  box.onchange = () => {
    owner[key] = box.checked;
  };
  return el("label", { className: "tick" }, box, label);
}

/** Offers a run's flight plans beside its report, since their files' names alone say too little. */

import { button, el } from "../dom.js";

const PLAN = /^(.+)-(above-(?:sea|home|ground)|corridor)\.(plan|waypoints|geojson|kml)$/;
/** @type {Record<string, string>} */
const WORDS = {
  "above-sea": "Altitudes above the sea",
  "above-home": "Altitudes above home",
  "above-ground": "Altitudes above the ground",
  corridor: "The corridor, for a map",
  plan: "QGroundControl",
  waypoints: "Mission Planner",
  geojson: "GeoJSON",
  kml: "KML",
};
const WARNING =
  "Choose the altitudes that your autopilot counts in, and check the mission in your ground " +
  "station. A plan is no airspace approval.";

/**
 * @param {{name: string, url: string}[]} files
 * @returns {HTMLElement | false} a button, if any of the files is a plan
 */
export function plansButton(files) {
  const plans = files.flatMap(({ name, url }) => {
    const [, algorithm, frame, format] = PLAN.exec(name) ?? [];
    return format ? { algorithm, frame, format, name, url } : [];
  });
  const open = () => {
    const sections = [...Map.groupBy(plans, (plan) => plan.algorithm)].map(([algorithm, own]) => {
      const lines = [...Map.groupBy(own, (plan) => plan.frame)].map(([frame, formats]) => {
        const links = formats.map(({ format, name, url }) =>
          el(
            "a",
            { href: url, download: "", title: name, className: "button small" },
            WORDS[format],
          ),
        );
        return el("div", { className: "row plan" }, el("span", {}, WORDS[frame]), ...links);
      });
      return el("fieldset", { className: "stack" }, el("legend", {}, algorithm), ...lines);
    });
    const help = el("p", { className: "help" }, WARNING);
    const close = el(
      "footer",
      { className: "row" },
      el("button", { className: "button" }, "Close"),
    );
    const content = el("div", { className: "stack" }, help, ...sections);
    const form = el("form", { method: "dialog" }, el("h2", {}, "Flight plans"), content, close);
    const named = { "aria-label": "Flight plans", onclose: () => dialog.remove() };
    const dialog = el("dialog", named, form);
    document.body.appendChild(dialog).showModal();
  };
  return plans.length > 0 && button("Flight plans…", open, { className: "button" });
}

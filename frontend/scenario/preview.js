/** A few figures and a curve, worked out anew after each change. */

import { ApiError, api } from "../api.js";
import { el, fill, setText } from "../dom.js";
import { formatNumber } from "../numbers.js";
import { displayUnit, inDisplayUnits, quantity } from "../units.js";
import { latest } from "./latest.js";
import { problemLines } from "./problems.js";
import { bodyOf } from "./saving.js";

/** @import { Form } from "../form/form.js" */
/** @import { Metric, Point } from "../types.js" */

/**
 * @typedef {object} Answer
 * @property {string} algorithm
 * @property {string} trouble
 * @property {(Metric & {value: number})[]} figures
 * @property {{name: string, points: Point[]}[]} paths
 * @property {{chart: string, unit: string, duration_s: number, values: number[]} | null} curve
 */

/** Long enough for the next keystroke of a number. */
const TYPING_PAUSE_MS = 200;
const SLOW_MS = 1000;
const TILES = 6;
const SPANS = [
  { from_s: 4 * 86_400, unit: "days", unit_s: 86_400 },
  { from_s: 7200, unit: "h", unit_s: 3600 },
  { from_s: 0, unit: "s", unit_s: 1 },
];
const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {HTMLElement} card
 * @param {string} scenarioId
 * @param {Form} form
 * @param {(paths: Answer["paths"]) => void} showPaths
 * @returns {(missing: string, atOnce: boolean) => void} call after every change
 */
export function mountPreview(card, scenarioId, form, showPaths) {
  const status = el("span", { className: "help", role: "status" });
  const body = el("div", { className: "body stack" });
  const standstill = el("p", { className: "notice", role: "status" });
  fill(card, el("header", {}, el("h2", {}, "Preview"), status), standstill, body);
  /** Counts changes, so that an answer about an earlier draft is never shown. */
  let version = 0;
  let timer = 0;
  let isDue = false;

  /** @type {(state: string, words: string) => void} */
  const setState = (state, words) => {
    card.dataset.state = state;
    setText(status, words);
  };

  const ask = latest(async () => {
    if (!isDue) return;
    const asked = version;
    try {
      const path = `scenarios/${scenarioId}/preview/`;
      /** @type {Answer} */
      const answer = await explained(
        api(path, "POST", bodyOf(form, form.draft.document)),
        standstill,
      );
      if (asked !== version) return;
      setState("ready", `one replication of ${answer.algorithm}`);
      fill(body, ...answerParts(answer));
      showPaths(answer.paths);
      form.markProblems([]);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (asked !== version) return;
      setState("refused", error.status === 400 ? "to be fixed before a run" : "not available");
      fill(body, el("ul", { className: "problems" }, ...problemLines(form, error.problems)));
      form.markProblems(error.problems);
    }
  });

  return (missing, atOnce) => {
    version += 1;
    isDue = false;
    clearTimeout(timer);
    showPaths([]);
    if (missing) {
      setState("waiting", "");
      fill(body, el("p", { className: "muted" }, missing));
      return;
    }
    if (card.dataset.state !== "ready" && card.dataset.state !== "working") fill(body);
    setState("working", "working…");
    // The tiles stay, so that nothing jumps.
    for (const figure of body.querySelectorAll("dd")) setText(figure, "…");
    const due = () => {
      isDue = true;
      ask();
    };
    timer = setTimeout(due, atOnce ? 0 : TYPING_PAUSE_MS);
  };
}

/**
 * While a request is slow, shows the server's reason if it has one.
 * @template T
 * @param {Promise<T>} request
 * @param {HTMLElement} standstill
 */
async function explained(request, standstill) {
  let isPending = true;
  const timer = setInterval(async () => {
    const health = fetch("/health").then((response) => response.json());
    const { notice = "" } = await health.catch(() => ({}));
    if (isPending) setText(standstill, notice);
  }, SLOW_MS);
  try {
    return await request;
  } finally {
    isPending = false;
    clearInterval(timer);
    setText(standstill, "");
  }
}

/** @param {Answer} answer */
function answerParts({ trouble, figures, curve }) {
  const tiles = figures
    .slice(0, TILES)
    .map(({ name, label, help, unit, digits, value }) =>
      el(
        "div",
        { title: help, "data-metric": name },
        el("dt", {}, label),
        el(
          "dd",
          {},
          formatNumber(
            inDisplayUnits(value, unit),
            Math.abs(value) >= 100 || Number.isInteger(value) ? 0 : digits,
          ),
          el("span", { className: "unit" }, ` ${displayUnit(unit)}`),
        ),
      ),
    );
  return [
    trouble && el("p", { className: "trouble" }, trouble),
    tiles.length > 0 && el("dl", { className: "tiles" }, ...tiles),
    curve && profile(curve),
  ];
}

/** @param {NonNullable<Answer["curve"]>} curve */
function profile({ chart, unit, duration_s, values }) {
  const peak = Math.max(...values);
  const picture = document.createElementNS(SVG, "svg");
  const area = picture.appendChild(document.createElementNS(SVG, "polygon"));
  const tops = values.map((value, index) => `${index},${-value / (peak || 1)}`);
  area.setAttribute("points", ["0,0", ...tops, `${values.length - 1},0`].join(" "));
  picture.setAttribute("viewBox", `0 -1.05 ${values.length - 1} 1.07`);
  picture.setAttribute("preserveAspectRatio", "none");
  picture.ariaHidden = "true";
  const { unit: of, unit_s } = SPANS.find(({ from_s }) => duration_s >= from_s) ?? SPANS[0];
  const words = `${chart} over ${quantity(duration_s / unit_s, of)}, at most ${quantity(peak, unit)}`;
  const caption = el("figcaption", { className: "help" }, words);
  return el("figure", { className: "profile" }, picture, caption);
}

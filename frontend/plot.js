/** Draws plotly charts in the pages' look. */

import { loadLibrary } from "./vendor.js";

/** @import { Metric, Untyped } from "./types.js" */

export const INK = "#16222e";
export const LIMIT_LINE = { color: "#b3261e", dash: "dash", width: 1 };
export const AXIS = { gridcolor: "#e8ecf0", zerolinecolor: "#c9d1d9" };

/** Before each chart that is out of sight, so that the page answers its user in between. */
const PAUSE_MS = 50;

/** @type {Map<HTMLElement, {traces: Untyped[], layout: Untyped, done: PromiseWithResolvers<void>}>} */
const waiting = new Map();
let isDrawing = false;

/**
 * Charts are slow, so they are drawn one at a time, those in sight first. One that is asked for
 * again before its turn is drawn once. One that has left the page by then never settles.
 * @param {HTMLElement} element
 * @param {Untyped[]} traces
 * @param {Untyped} layout
 */
export async function plot(element, traces, layout) {
  await loadLibrary("plotly.min.js");
  const done = waiting.get(element)?.done ?? Promise.withResolvers();
  waiting.set(element, { traces, layout, done });
  if (!isDrawing) drawWaiting();
  return done.promise;
}

async function drawWaiting() {
  isDrawing = true;
  const font = { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#55626f" };
  const look = { font, showlegend: false, paper_bgcolor: "#fff", plot_bgcolor: "#fff" };
  const tools = {
    displayModeBar: false,
    showSendToCloud: false,
    showTips: false,
    responsive: true,
  };
  const firstInSight = () => [...waiting].find(([element]) => isInSight(element));
  while (waiting.size > 0) {
    await new Promise((resolve) => setTimeout(resolve, firstInSight() ? 0 : PAUSE_MS));
    for (const element of waiting.keys()) if (!element.isConnected) waiting.delete(element);
    const next = firstInSight() ?? waiting.entries().next().value;
    if (!next) break;
    const [element, { traces, layout, done }] = next;
    waiting.delete(element);
    const draw = async () => Plotly.react(element, traces, { ...look, ...layout }, tools);
    await draw().then(() => done.resolve(), done.reject);
  }
  isDrawing = false;
}

/** @param {HTMLElement} element */
function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/**
 * Plotly reads tags, links and `%{...}` in its labels. Users' text goes through here.
 * @param {string} text
 */
export function plainText(text) {
  return text.replace(/[&<>%$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @param {Metric} metric */
export function axis({ label, unit }) {
  const text = plainText(unit ? `${label} (${unit})` : label);
  return { ...AXIS, title: { text, standoff: 8 }, automargin: true, fixedrange: true };
}

/** @param {number | null} y */
export function limitRule(y) {
  const across = { type: "line", xref: "paper", x0: 0, x1: 1, line: LIMIT_LINE };
  return y === null ? [] : [{ ...across, y0: y, y1: y }];
}

/** The algorithms side by side: means with intervals, and paired differences with verdicts. */

import { algorithmLabel, byId, el, fill, metricLabel, setText, table } from "../dom.js";
import { showExhibits } from "../exhibits.js";
import { counted, formatNumber } from "../numbers.js";
import { AXIS, INK, plainText, plot } from "../plot.js";
import { shownOverview } from "../units.js";

/** @import { Breakdown, Estimate, Metric, Overview, SummaryRow } from "../types.js" */

/** @typedef {Record<string, string>} Colours */

const BAR_PX = 26;
const LABEL_END = 10;

/**
 * @param {Overview} stored
 * @param {Colours} colours
 */
export function showComparison(stored, colours) {
  const overview = withWholeCounts(shownOverview(stored));
  const measured = overview.metrics.filter((m) => rowsOf(overview, m).some((r) => r.mean !== null));
  const headline = measured.filter((metric) => metric.headline);
  const others = measured.filter((metric) => !metric.headline);
  byId("comparison").hidden = false;
  setText(byId("comparison-basis"), basis(overview));
  fill(byId("headline-table"), summaryTable("Main figures", headline, overview, colours));
  fill(byId("other-table"), summaryTable("Further figures", others, overview, colours));
  byId("other-figures").hidden = others.length === 0;
  fill(byId("breakdowns"), ...overview.breakdowns.map((each) => breakdownCard(each, colours)));

  showExhibits(byId("exhibits"), overview.exhibits, colours);
  byId("spread").hidden = !overview.distributions?.length;
  showExhibits(byId("distributions"), overview.distributions ?? [], colours);

  const charts = byId("metric-charts");
  // One number alone compares with nothing.
  charts.hidden = overview.algorithms.length === 1 && overview.replications === 1;
  if (charts.hidden) return;
  if (charts.childElementCount !== headline.length) fill(charts, ...headline.map(chartCard));
  for (const [index, element] of [...charts.querySelectorAll(".plot")].entries()) {
    const metric = headline[index];
    drawBars(/** @type {HTMLElement} */ (element), metric, rowsOf(overview, metric), colours);
  }
}

/**
 * A count has decimals only as a mean of counts that differ.
 * @param {Overview} overview
 */
function withWholeCounts(overview) {
  /** @type {(metric: Metric, rows: Estimate[]) => Metric} */
  const whole = (metric, rows) => {
    const figures = rows.flatMap(({ mean, low }) => [mean ?? 0, low ?? 0]);
    const isCount = !metric.unit && metric.digits <= 1;
    return isCount && figures.every(Number.isInteger) ? { ...metric, digits: 0 } : metric;
  };
  const breakdowns = overview.breakdowns.map((each) => {
    const rows = (/** @type {Metric} */ { name }) => each.rows.map(({ values }) => values[name]);
    return { ...each, metrics: each.metrics.map((metric) => whole(metric, rows(metric))) };
  });
  const metrics = overview.metrics.map((metric) => whole(metric, rowsOf(overview, metric)));
  return { ...overview, metrics, breakdowns };
}

/** @param {Overview} overview */
function basis({ replications, algorithms, references = {} }) {
  const means =
    replications > 1
      ? `Means of ${counted(replications, "replication")}, with 95% intervals.`
      : "One replication, so there are no intervals.";
  if (algorithms.length === 1) return means;
  const several = new Set(Object.values(references)).size > 1;
  const baseline = several ? "the baseline under the same algorithm" : algorithms[0];
  return `${means} Differences are from ${baseline}, paired on the same random draws.`;
}

/**
 * @param {Overview} overview
 * @param {Metric} metric
 */
function rowsOf({ summary }, metric) {
  return summary.filter((row) => row.metric === metric.name);
}

/**
 * @param {Estimate} estimate
 * @param {number} digits
 * @param {"exceptZero"} [sign]
 */
function figure({ mean, low, high }, digits, sign) {
  /** @param {number | null} value */
  function format(value) {
    // A difference gets more digits where it would otherwise look like none, as in the report.
    const tried = sign ? [digits, digits + 1, digits + 2] : [];
    return formatNumber(value, tried.find((each) => Number(value?.toFixed(each))) ?? digits, sign);
  }
  const interval = low !== null && `${format(low)} to ${format(high)}`;
  return el("span", { className: "figure" }, format(mean), interval && el("small", {}, interval));
}

/**
 * @param {string} label
 * @param {Metric[]} metrics
 * @param {Overview} overview
 * @param {Colours} colours
 */
function summaryTable(label, metrics, overview, colours) {
  const { algorithms, references } = overview;
  const rows = metrics.map((metric) => {
    const figures = rowsOf(overview, metric);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, metricLabel(metric)),
      ...figures.map((row) => el("td", {}, figure(row, metric.digits))),
      ...figures.slice(1).map((row) => differenceCell(row, metric.digits)),
    );
  });
  const headings = [
    "Figure",
    ...algorithms.map((name) => algorithmLabel(name, colours[name])),
    ...algorithms.slice(1).map((name) => `${name} − ${references?.[name] ?? algorithms[0]}`),
  ];
  return table(label, headings, el("tbody", {}, ...rows));
}

/**
 * @param {SummaryRow} row
 * @param {number} digits
 */
function differenceCell({ diff, diff_low, diff_high, verdict }, digits) {
  return el(
    "td",
    { className: "difference" },
    verdict && el("span", { className: "badge", "data-tone": verdict }, verdict),
    figure({ mean: diff, low: diff_low, high: diff_high }, digits, "exceptZero"),
  );
}

/** @param {Metric} metric */
function chartCard(metric) {
  const hint = metric.better && el("p", { className: "help" }, `${metric.better} is better`);
  const header = el("header", {}, el("h3", {}, metricLabel(metric)));
  return el("div", { className: "card chart" }, header, el("div", { className: "plot" }), hint);
}

/**
 * @param {HTMLElement} element
 * @param {Metric} metric
 * @param {SummaryRow[]} rows
 * @param {Colours} colours
 */
function drawBars(element, metric, rows, colours) {
  const halves = rows.map(({ mean, high }) => (mean === null || high === null ? 0 : high - mean));
  const bars = {
    type: "bar",
    orientation: "h",
    y: rows.map((_, index) => index),
    x: rows.map((row) => row.mean),
    marker: { color: rows.map((row) => colours[row.algorithm]) },
    error_x: { array: halves, visible: halves.some(Boolean), color: INK, thickness: 1.2, width: 4 },
    hovertemplate: `%{x:,.${metric.digits}f} ${plainText(metric.unit)}<extra></extra>`,
  };
  // Bars start at zero, and an interval that dips under it must not move their foot.
  const top = Math.max(...rows.map(({ mean, high }) => high ?? mean ?? 0));
  const range = rows.some(({ mean }) => (mean ?? 0) < 0) ? undefined : [0, 1.05 * top || 1];
  element.style.height = `${rows.length * BAR_PX + 30}px`;
  plot(element, [bars], {
    margin: { l: 8, r: 64, t: 4, b: 24 },
    annotations: rows.map(({ mean }, y) => ({
      ...{ xref: "paper", x: 1, xanchor: "right", xshift: 54, y, showarrow: false },
      text: formatNumber(mean, metric.digits),
      font: { color: INK, size: 12 },
    })),
    bargap: 0.35,
    xaxis: { ...AXIS, range, rangemode: "tozero", fixedrange: true, nticks: 4 },
    yaxis: {
      tickvals: rows.map((_, index) => index),
      ticktext: rows.map((row) => plainText(shortened(row.algorithm))),
      showgrid: false,
      zeroline: false,
      autorange: "reversed",
      automargin: true,
      fixedrange: true,
      ticklabelstandoff: 6,
    },
  });
}

/**
 * Keeps the end of a label too, where an entry names its algorithm.
 * @param {string} label
 */
function shortened(label) {
  const letters = [...label];
  if (letters.length <= 2 * LABEL_END + 2) return label;
  return `${letters.slice(0, LABEL_END).join("")}…${letters.slice(-LABEL_END).join("")}`;
}

/**
 * @param {Breakdown} breakdown
 * @param {Colours} colours
 */
function breakdownCard({ label, key, metrics, rows }, colours) {
  /** @type {Map<string, HTMLTableSectionElement>} */
  const bodies = new Map();
  for (const row of rows) {
    const body = bodies.get(row.key) ?? el("tbody", { className: "grouped" });
    bodies.set(row.key, body);
    const name = el("span", { className: body.rows.length ? "unseen" : "" }, String(row.key));
    body.append(
      el(
        "tr",
        {},
        el("th", { scope: "row" }, name),
        el("td", { className: "words" }, algorithmLabel(row.algorithm, colours[row.algorithm])),
        ...metrics.map(({ name, digits }) => el("td", {}, figure(row.values[name], digits))),
      ),
    );
  }
  const headings = [
    key[0].toUpperCase() + key.slice(1),
    el("span", { className: "words" }, "Under"),
    ...metrics.map(metricLabel),
  ];
  const title = el("header", {}, el("h3", {}, label));
  return el("section", { className: "card" }, title, table(label, headings, ...bodies.values()));
}

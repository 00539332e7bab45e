/** Draws the tables, charts and heat maps that a study supplies, whatever they are about. */

import { algorithmLabel, el, metricLabel, table } from "./dom.js";
import { formatNumber } from "./numbers.js";
import { axis, INK, limitRule, plainText, plot } from "./plot.js";
import { momentLink } from "./run/moments.js";
import { shownExhibit } from "./units.js";

/** @import { Chart, Exhibit, HeatMap, Series, Table } from "./types.js" */

/** For series that are no algorithm, whose colours must not be mistaken for one. */
const GREYS = [INK, "#66727e", "#a0aab4"];
const DASHES = ["solid", "dash", "dot", "dashdot"];
/** From good to bad. */
const SHADES = ["#deebf7", "#6baed6", "#08306b"];
const MARGIN = { l: 16, r: 16, t: 8, b: 16 };

/**
 * @param {HTMLElement} container on the page, because plotly measures it
 * @param {Exhibit[]} exhibits
 * @param {Record<string, string>} colours by algorithm
 */
export function showExhibits(container, exhibits, colours) {
  for (const old of container.querySelectorAll(".js-plotly-plot")) Plotly.purge(old);
  const cards = exhibits.map(({ title, caption, type }) =>
    el(
      "section",
      { className: "card exhibit", "data-type": type, "aria-label": title },
      el("header", {}, el("h3", {}, title)),
      caption && el("p", { className: "help" }, caption),
    ),
  );
  container.replaceChildren(...cards);
  exhibits.map(shownExhibit).forEach((exhibit, index) => {
    if (exhibit.type === "table") cards[index].append(tableOf(exhibit));
    else if (exhibit.type === "chart") drawChart(cards[index], exhibit, colours);
    else drawHeatMap(cards[index], exhibit);
  });
}

/** @param {Table} exhibit */
function tableOf({ title, columns, rows }) {
  const lines = rows.map((row) => {
    const cells = row.map((value, column) => {
      if (typeof value === "string") return el("td", { className: "words" }, value);
      const text = formatNumber(value, columns[column].digits);
      const isMoment = columns[column].name === "from_s" && value !== null;
      return el("td", {}, (isMoment && momentLink(text, value)) || text);
    });
    return el("tr", {}, ...cells);
  });
  const headings = columns.map((metric, column) => {
    const className = typeof rows[0]?.[column] === "string" ? "words" : "";
    return el("span", { className }, metricLabel(metric));
  });
  return table(title, headings, el("tbody", {}, ...lines));
}

/**
 * @param {HTMLElement} card
 * @param {Chart} chart
 * @param {Record<string, string>} colours
 */
function drawChart(card, { x, y, series, limit }, colours) {
  const lines = series.map(({ name }, index) =>
    Object.hasOwn(colours, name)
      ? { color: colours[name] }
      : { color: GREYS[index % GREYS.length], dash: DASHES[index % DASHES.length] },
  );
  const xs = [...new Set(series.flatMap((each) => each.x))];
  const stepped = series.some((each) => new Set(each.x).size < each.x.length);
  const traces = series.map((each, index) => ({
    x: each.x,
    y: each.y,
    mode: each.x.length > 30 || stepped ? "lines" : "lines+markers",
    // Earlier lines are wider, so that equal ones still show each colour.
    line: { ...lines[index], width: 1.6 + Math.min(2, 0.9 * (series.length - 1 - index)) },
    hovertemplate: `${plainText(each.name)}: %{y:,.${y.digits}f} ${plainText(y.unit)}<extra></extra>`,
  }));
  const bands = series.flatMap((each, i) => (each.low.length ? band(each, lines[i].color) : []));
  const few = !stepped && xs.length <= 8 && xs.every(Number.isInteger);
  const negative = series.some((each) => each.y.some((value) => (value ?? 0) < 0));
  const names = series.map(({ name }, i) => el("li", {}, algorithmLabel(name, lines[i].color)));
  const element = el("div", { className: "plot" });
  card.append(element, el("ul", { className: "legend" }, ...names));
  plot(element, [...bands, ...traces], {
    margin: MARGIN,
    xaxis: { ...axis(x), tickvals: few ? xs : undefined },
    yaxis: { ...axis(y), rangemode: negative ? "normal" : "nonnegative" },
    shapes: limitRule(limit),
  });
}

/**
 * A series' interval, shaded.
 * @param {Series} series
 * @param {string} colour
 */
function band({ x, low, high }, colour) {
  const known = x.flatMap((_, i) => (low[i] === null || high[i] === null ? [] : [i]));
  return {
    x: [...known, ...known.toReversed()].map((i) => x[i]),
    y: [...known.map((i) => low[i]), ...known.toReversed().map((i) => high[i])],
    mode: "none",
    fill: "toself",
    fillcolor: `${colour}26`,
    hoverinfo: "skip",
  };
}

/**
 * @param {HTMLElement} card
 * @param {HeatMap} heatMap
 */
function drawHeatMap(card, { x, y, z, x_values, y_values, values, margins }) {
  const categories = (/** @type {(number | string)[]} */ list) =>
    list.map((value) => plainText(String(value)));
  const words = values.map((row, r) =>
    row.map((value, c) => {
      const margin = margins?.[r][c];
      const spread = margin == null ? "" : `<br>± ${formatNumber(margin, z.digits)}`;
      return value === null ? "" : formatNumber(value, z.digits) + spread;
    }),
  );
  const cells = {
    type: "heatmap",
    x: categories(x_values),
    y: categories(y_values),
    z: values,
    xgap: 1,
    ygap: 1,
    colorscale: SHADES.map((shade, index) => [index / (SHADES.length - 1), shade]),
    reversescale: z.better === "higher",
    colorbar: { title: { ...axis(z).title, side: "right" }, thickness: 10, outlinewidth: 0 },
    text: words,
    texttemplate: values.flat().length <= (margins ? 64 : 150) ? "%{text}" : "",
    hovertemplate: `%{text} ${plainText(z.unit)}<extra></extra>`,
    hoverongaps: false,
  };
  const element = el("div", { className: "plot" });
  card.append(element);
  const steps = { type: "category", showgrid: false };
  plot(element, [cells], {
    margin: MARGIN,
    xaxis: { ...axis(x), ...steps },
    yaxis: { ...axis(y), ...steps },
  });
}

/** Cost against service, with every option as a point that can be picked. */

import { el, fill } from "../dom.js";
import { axis, INK, limitRule, plainText, plot } from "../plot.js";

/** @import { Chart, Untyped } from "../types.js" */
/** @import { Option } from "./types.js" */

const MET = "#0a6b47";

/**
 * @param {HTMLElement} card
 * @param {Chart[]} charts one for each figure of the target
 * @param {Option[]} options
 * @param {{look: (index: number) => void, pick?: (index: number) => void}} handlers
 */
export async function showFrontier(card, charts, options, { look, pick }) {
  card.hidden = charts.length === 0;
  if (card.hidden) return;
  const surface = el("div", { className: "plot" });
  const figure = el(
    "select",
    {
      "aria-label": "Figure",
      onchange: () => draw(surface, charts[figure.selectedIndex], options),
    },
    ...charts.map(({ y }) => el("option", {}, y.label)),
  );
  const key = "Filled points meet the target, and the star is the chosen one.";
  const help = pick ? `${key} Click a point to make it a variant.` : key;
  const header = el("header", {}, el("h3", {}, "Cost against service"), figure);
  fill(card, header, el("p", { className: "help" }, help), surface);
  await draw(surface, charts[0], options);
  /** @type {(event: string, handler?: (index: number) => void) => void} */
  const on = (event, handler) =>
    /** @type {Untyped} */ (surface).on(event, (/** @type {Untyped} */ { points }) =>
      handler?.(points[0].pointIndex),
    );
  on("plotly_hover", look);
  on("plotly_click", pick);
}

/**
 * @param {HTMLElement} surface
 * @param {Chart} chart
 * @param {Option[]} options
 */
function draw(surface, { x, y, series: [line], limit }, options) {
  const quiet = { mode: "lines", hoverinfo: "skip" };
  const band = {
    ...quiet,
    x: [...line.x, ...line.x.toReversed()],
    y: [...line.low, ...line.high.toReversed()],
    mode: "none",
    fill: "toself",
    fillcolor: `${INK}1a`,
  };
  const points = {
    x: options.map(({ cost }) => cost),
    y: options.map(({ figures }) => figures[y.name]),
    text: options.map(({ ports, remark }, index) =>
      [`Option ${index + 1}: ${ports} ports`, plainText(remark)].filter(Boolean).join(", "),
    ),
    mode: "markers",
    cliponaxis: false,
    marker: {
      size: options.map(({ chosen }) => (chosen ? 19 : 10)),
      symbol: options.map(({ chosen }) => (chosen ? "star" : "circle")),
      color: options.map(({ meets_target }) => (meets_target ? MET : "white")),
      opacity: 1,
      line: { color: INK, width: 1.2 },
    },
    hovertemplate: `%{text}<br>%{y:,.${y.digits}f} ${plainText(y.unit)}<extra></extra>`,
  };
  const path = { ...quiet, x: line.x, y: line.y, line: { color: INK, width: 1.4 } };
  const present = options.find(({ remark }) => remark.includes("as it is"));
  return plot(surface, [band, path, points], {
    margin: { l: 16, r: 16, t: 16, b: 16 },
    hovermode: "closest",
    xaxis: {
      ...axis(x),
      tickformat: ",d",
      dtick: line.x[line.x.length - 1] - line.x[0] < 8 ? 1 : null,
    },
    yaxis: axis(y),
    annotations: present
      ? [
          {
            x: present.cost,
            y: present.figures[y.name],
            text: "As it is",
            ax: 34,
            ay: -22,
            arrowwidth: 1,
            arrowhead: 0,
            standoff: 7,
          },
        ]
      : [],
    shapes: limitRule(limit),
  });
}

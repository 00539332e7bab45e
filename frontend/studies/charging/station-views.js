/** The stations at one moment: a table of waits, and a marker with its queue for the map. */

import { el, setText, table } from "../../dom.js";
import { pin, pinName } from "../../map/markers.js";
import { formatNumber } from "../../numbers.js";
import { createReadings } from "../../run/readings.js";

/** @import { Recording } from "./recording.js" */
/** @import { Station } from "./types.js" */

const HEADINGS = [
  "Station",
  "In use",
  "Queue",
  "Arrived",
  "Mean wait (min)",
  "Longest (min)",
  "Left unserved",
];

const TOTALS = ["Plugged in", "Queuing", "Mean wait (min)", "Left unserved"];

/** @param {Station[]} stations */
export function createStationViews(stations) {
  const totals = createReadings(TOTALS);
  const views = stations.map((station) => {
    const cells = HEADINGS.slice(1).map(() => el("td"));
    const dot = pin(station.type);
    const queue = el("span", { className: "station-queue" });
    const heading = el("th", { scope: "row" }, pin(station.type), station.name);
    return {
      station,
      cells,
      dot,
      queue,
      row: el("tr", {}, heading, ...cells),
      marker: el("div", { "aria-hidden": true }, dot, queue, pinName(station.name)),
    };
  });

  /**
   * @param {Recording} recording
   * @param {number} time_s
   */
  function show(recording, time_s) {
    const tallies = stations.map((_, index) => recording.stationAt(index, time_s));
    const sum = (/** @type {keyof (typeof tallies)[0]} */ key) =>
      tallies.reduce((total, tally) => total + tally[key], 0);
    totals.show([
      formatNumber(sum("plugged")),
      formatNumber(sum("queuing")),
      formatNumber(sum("total_s") / sum("arrived") / 60, 1),
      formatNumber(sum("unserved")),
    ]);
    views.forEach(({ station, cells, dot, queue }, index) => {
      const { plugged, queuing, arrived, unserved, total_s, longest_s } = tallies[index];
      const texts = [
        `${plugged}/${station.ports}`,
        formatNumber(queuing),
        formatNumber(arrived),
        formatNumber(total_s / arrived / 60, 1),
        formatNumber(arrived ? longest_s / 60 : null, 1),
        formatNumber(unserved),
      ];
      for (const [column, cell] of cells.entries()) setText(cell, texts[column]);
      cells[1].classList.toggle("queuing", queuing > 0);
      setText(dot, `${plugged}/${station.ports}`);
      setText(queue, queuing > 0 ? `${queuing} waiting` : "");
    });
  }

  return {
    show,
    totals: totals.element,
    table: table("Waits by station", HEADINGS, el("tbody", {}, ...views.map(({ row }) => row))),
    markers: views.flatMap(({ station: { at }, marker }) => (at ? [{ at, element: marker }] : [])),
  };
}

/** A corridor run as it plays: tubes and aircraft among the buildings, and each flight's state. */

import { el, setText, table } from "../../dom.js";
import { offset_m } from "../../map/geometry.js";
import { formatNumber } from "../../numbers.js";
import { createReadings } from "../../run/readings.js";
import { indexAt, valueAt } from "../../series.js";
import { quantity } from "../../units.js";
import {
  aircraftLayers,
  BAD,
  framing,
  INK,
  pathLayers,
  positionAt,
  solidLayers,
  TUBE,
  tubeLayers,
} from "../flight/layers.js";
import { stageFlight, swatch } from "../flight/stage.js";

/** @import { Playback, PlaybackContext } from "../interface.js" */
/** @import { CorridorChunk, CorridorScene, Flight } from "./types.js" */

const SPEED = 4;
const READINGS = ["State", "Charge", "Height", "Speed"];
const SYMBOLS = { pad: "H", waypoint: "•", alternate: "A" };

/**
 * @param {PlaybackContext<CorridorScene>} context
 * @returns {Playback}
 */
export function createPlayback({ scene, map }) {
  /** @type {Map<string, ReturnType<typeof viewOf>>} */
  const views = new Map();
  const solids = map ? solidLayers(scene.obstacles, scene.zones) : [];
  const flights = table("Flights now", ["Flight", ...READINGS]);
  const readings = createReadings(READINGS);
  const alarm = el("p", { className: "alarm" });
  /** @type {ReturnType<typeof viewOf> | undefined} */
  let shown;

  /** @param {CorridorChunk} chunk */
  function viewOf(chunk) {
    const rows = chunk.flights.map(rowOf);
    const tracks = (/** @type {boolean} */ failed) =>
      chunk.flights.filter((f) => Boolean(f.reason) === failed).map(({ points }) => points);
    const layers = map && [
      ...pathLayers("tracks", tracks(false)),
      ...pathLayers("failed-tracks", tracks(true), BAD),
      ...tubeLayers(chunk.tubes, scene.tube_m),
    ];
    return { chunk, rows, layers, body: el("tbody", {}, ...rows.flatMap((row) => row.elements)) };
  }

  /** @type {Playback["show"]} */
  function show(algorithm, time_s) {
    const view = views.get(algorithm);
    if (view !== shown) {
      shown?.body.remove();
      if (view) flights.firstElementChild?.append(view.body);
      shown = view;
    }
    if (!view) return map?.setLayers(solids);
    for (const row of view.rows) row.show(time_s);
    readings.show(readingsOf(view.chunk.flights[0], time_s));
    const losses = view.chunk.losses.filter((l) => l.from_s <= time_s && time_s <= l.until_s);
    setText(alarm, losses.map((l) => `${l.first} and ${l.second} are too near.`).join(" "));
    const aircraft = view.chunk.flights
      .filter(({ t_s, reason }) => t_s[0] <= time_s && (reason || time_s <= t_s[t_s.length - 1]))
      .map((flight) => {
        const isNear = losses.some(({ first, second }) => [first, second].includes(flight.name));
        const colour = isNear || stateOf(flight, time_s) === "failed" ? BAD : INK;
        return { name: flight.name, at: positionAt(flight, time_s), colour };
      });
    // Zones come after what shows through them.
    const [obstacles, zones] = solids;
    map?.setLayers([obstacles, ...(view.layers ?? []), zones, ...aircraftLayers("uav", aircraft)]);
  }

  if (map) {
    const places = scene.places.map((place) => ({ ...place, symbol: SYMBOLS[place.role] }));
    stageFlight(map, scene, places, swatch([...TUBE, 0.5], "Corridor"));
    const points = places.map(({ at }) => at);
    map.fit(framing(points, scene.ceiling_m));
    map.setLayers(solids);
  }

  const header = el("header", {}, el("h3", {}, "The main flight now"));
  return {
    panel: el("section", { className: "card flights" }, header, readings.element, alarm, flights),
    speed: SPEED,
    addChunk: (algorithm, chunk) => views.set(algorithm, viewOf(chunk)),
    show,
    followedCurves: () => [],
  };
}

/**
 * @param {Flight} flight
 * @param {number} time_s
 */
function stateOf({ t_s, reason }, time_s) {
  if (t_s.length === 0) return "no route";
  if (time_s < t_s[0]) return "waiting";
  if (time_s < t_s[t_s.length - 1]) return "flying";
  return reason ? "failed" : "arrived";
}

/**
 * @param {Flight} flight
 * @param {number} time_s
 */
function readingsOf(flight, time_s) {
  const { t_s, points, soc_pct } = flight;
  const state = stateOf(flight, time_s);
  if (t_s.length === 0) return [state, "–", "–", "–"];
  const step = indexAt(t_s, time_s);
  const speed_m_s =
    state === "flying"
      ? Math.hypot(...offset_m(points[step], points[step + 1])) / (t_s[step + 1] - t_s[step])
      : 0;
  return [
    state,
    `${formatNumber(valueAt({ t_s, values: soc_pct }, time_s))}%`,
    quantity(positionAt(flight, time_s)[2], "m"),
    quantity(speed_m_s, "m/s"),
  ];
}

/** @param {Flight} flight */
function rowOf(flight) {
  const { name, reason } = flight;
  const cells = READINGS.map(() => el("td"));
  const failure = el("tr", { className: "failure" }, el("td", { colSpan: 5 }, reason));
  const row = el("tr", {}, el("th", { scope: "row" }, name), ...cells);

  /** @param {number} time_s */
  function show(time_s) {
    for (const [index, text] of readingsOf(flight, time_s).entries()) setText(cells[index], text);
  }

  return { elements: reason ? [row, failure] : [row], show };
}

/** An escort run as it plays: both vehicles, the sight line between them, and the graded route. */

import { el, setText } from "../../dom.js";
import { ON_TOP } from "../../map/overlays.js";
import { formatNumber } from "../../numbers.js";
import { createReadings } from "../../run/readings.js";
import { indexAt } from "../../series.js";
import { quantity } from "../../units.js";
import { aircraftLayers, INK, pathLayers, positionAt, solidLayers } from "../flight/layers.js";
import { stageFlight, swatch } from "../flight/stage.js";
import { Grades } from "./margins.js";

/** @import { Point, Untyped } from "../../types.js" */
/** @import { Playback, PlaybackContext } from "../interface.js" */
/** @import { Grade } from "./margins.js" */
/** @import { EscortChunk, EscortScene, Samples } from "./types.js" */

/** A flight plays in about this long, but never slower than life. */
const PLAY_S = 40;
const VEHICLE = [0, 120, 90];
const TRACK = [...INK, 150];
const LINE = { widthUnits: "pixels", capRounded: true, jointRounded: true };

/** @type {Record<string, (samples: Samples, index: number) => string>} */
const READINGS = {
  "Sight margin": ({ margin_m }, i) => (margin_m[i] === null ? "–" : quantity(margin_m[i], "m", 1)),
  Lead: ({ lead_m }, i) => quantity(lead_m[i], "m"),
  Charge: ({ soc }, i) => `${formatNumber(100 * soc[i], 1)}%`,
  Power: ({ power_w }, i) => quantity(power_w[i], "W"),
  Height: ({ uav }, i) => quantity(uav[i][2], "m", 1),
  Speed: ({ speed_m_s }, i) => quantity(speed_m_s[i], "m/s", 1),
};

/**
 * @param {PlaybackContext<EscortScene>} context
 * @returns {Playback}
 */
export function createPlayback({ scene, map }) {
  /** @type {Map<string, {samples: Samples, ending: EscortChunk["ending"], layers?: Untyped[]}>} */
  const flights = new Map();
  const grades = new Grades(scene.margin_m);
  const state = el("p", { className: "flight-state" });
  const readings = createReadings(Object.keys(READINGS));
  let solids = { count: -1, layers: /** @type {Untyped[]} */ ([]) };

  /** @param {number} time_s */
  function solidsAt(time_s) {
    const [obstacles, zones] = [scene.obstacles, scene.zones].map((all) =>
      all.filter(({ appears_s }) => appears_s <= time_s),
    );
    const count = obstacles.length + zones.length;
    if (count !== solids.count) solids = { count, layers: solidLayers(obstacles, zones) };
    return solids.layers;
  }

  /**
   * @param {string} algorithm
   * @param {EscortChunk} chunk
   */
  function addChunk(algorithm, { samples, ending }) {
    /** @type {Untyped} */
    const before = flights.get(algorithm)?.samples;
    const joined = Object.entries(samples).map(([key, list]) => [
      key,
      before ? before[key].concat(list) : list,
    ]);
    flights.set(algorithm, { samples: Object.fromEntries(joined), ending });
  }

  /** @type {Playback["show"]} */
  function show(algorithm, time_s) {
    const flight = flights.get(algorithm);
    if (!flight) return map?.setLayers(solidsAt(time_s));
    const { samples, ending } = flight;
    const index = Math.max(indexAt(samples.t_s, time_s + 1e-6), 0);
    const grade = grades.at(samples, index);
    const hasEnded = ending && index === samples.t_s.length - 1;
    setText(state, hasEnded ? ENDINGS[ending] : describe(samples, index));
    state.style.borderColor = `rgb(${grade.colour})`;
    readings.show(Object.values(READINGS).map((read) => read(samples, index)));
    if (!map) return;
    flight.layers ??= [routeLayer(grades, samples), ...pathLayers("track", [samples.uav], TRACK)];
    const [drone, vehicle] = [samples.uav, samples.ugv].map((points) =>
      positionAt({ t_s: samples.t_s, points }, time_s),
    );
    const both = [
      { name: "Ground vehicle", at: vehicle, colour: VEHICLE },
      { name: "Drone", at: drone, colour: INK },
    ];
    const [obstacles, zones] = solidsAt(time_s);
    map.setLayers([
      obstacles,
      ...flight.layers,
      zones,
      sightLayer([drone, vehicle], grade),
      ...aircraftLayers("vehicles", both),
    ]);
  }

  if (map) {
    const ends = [
      { name: "Start", role: "pad", symbol: "S", at: scene.route[0] },
      { name: "End", role: "pad", symbol: "E", at: scene.route[scene.route.length - 1] },
    ];
    stageFlight(map, scene, ends, swatch(VEHICLE, "Vehicle"), swatch(INK, "Drone"));
    map.fit(scene.route);
    map.setLayers(solidsAt(0));
  }

  return {
    panel: el(
      "section",
      { className: "card escort" },
      el("header", {}, el("h3", {}, "The drone now")),
      state,
      readings.element,
      el("p", { className: "help" }, "The sight line and the route are coloured by the margin:"),
      el("p", { className: "escort-grades" }, ...grades.legend()),
    ),
    speed: Math.max(1, Math.round(scene.duration_s / PLAY_S)),
    addChunk,
    show,
    followedCurves: () => [],
  };
}

const ENDINGS = {
  arrived: "The vehicle has arrived",
  collided: "The drone has collided",
  "battery empty": "The drone's battery is empty",
};

/**
 * @param {Samples} samples
 * @param {number} index
 */
function describe({ phase, margin_m, blind }, index) {
  if (phase[index] === 2) return "On the vehicle, for a full battery";
  if (phase[index] === 1) return "Returning to the vehicle";
  if ((margin_m[index] ?? 0) >= 0) return "Scouting, in sight";
  return blind[index] ? "Flying to the end of a blind stretch" : "Out of sight";
}

/**
 * Through buildings too, which would hide the road from most sides.
 * @param {Grades} grades
 * @param {Samples} samples
 */
function routeLayer(grades, samples) {
  return new deck.PathLayer({
    ...LINE,
    id: "route",
    data: grades.stretches(samples),
    getColor: (/** @type {{grade: Grade}} */ { grade }) => grade.colour,
    getWidth: 5,
    pickable: true,
    parameters: ON_TOP,
  });
}

/**
 * @param {Point[]} path
 * @param {Grade} grade
 */
function sightLayer(path, { colour }) {
  return new deck.PathLayer({
    ...LINE,
    id: "sight",
    data: [{ path }],
    getColor: colour,
    getWidth: 3,
    billboard: true,
    parameters: ON_TOP,
  });
}

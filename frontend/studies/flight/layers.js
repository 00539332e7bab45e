/** What the studies that fly draw in 3D. Points are `[lon, lat, height above the ground]`. */

import { moved, offset_m } from "../../map/geometry.js";
import { COLOURS, ON_TOP } from "../../map/overlays.js";
import { indexAt } from "../../series.js";

/** @import { Point, Untyped } from "../../types.js" */

/**
 * @typedef {object} Solid an obstacle or a no-fly zone
 * @property {string} name
 * @property {Point[]} ring
 * @property {number} base_m
 * @property {number} top_m
 */

export const INK = COLOURS.ink;
export const BAD = COLOURS.zone;
const WHITE = [255, 255, 255];
export const TUBE = COLOURS.path;
const OBSTACLE = [222, 227, 234];
const HOOPS = 40;
const HOOP_SIDES = 20;
const SEE_THROUGH = { depthWriteEnabled: false };

/**
 * Points for a map to fit, with room round them for what stands this high.
 * @param {Point[]} points
 * @param {number} height_m
 */
export function framing(points, height_m) {
  const corners = [-0.3, 0.7].map((share) => [share * height_m * 0.7, share * height_m]);
  return points.flatMap((at) => corners.map((by_m) => moved(at, by_m)));
}

/**
 * Where a track is at a time. Beyond its ends it stands still.
 * @param {{t_s: number[], points: Point[]}} track
 * @param {number} time_s
 * @returns {Point}
 */
export function positionAt({ t_s, points }, time_s) {
  const index = indexAt(t_s, time_s);
  if (index < 0 || index === t_s.length - 1) return points[Math.max(index, 0)];
  const share = (time_s - t_s[index]) / (t_s[index + 1] - t_s[index]);
  return points[index].map((value, axis) => value + share * (points[index + 1][axis] - value));
}

/**
 * @param {Solid[]} obstacles
 * @param {Solid[]} zones
 * @returns {Untyped[]}
 */
export function solidLayers(obstacles, zones) {
  /** @type {Record<string, (solid: Solid) => unknown>} */
  const shape = {
    getPolygon: ({ ring, base_m }) => ring.map(([lon, lat]) => [lon, lat, base_m]),
    getElevation: ({ base_m, top_m }) => top_m - base_m,
  };
  const raised = { ...shape, extruded: true, pickable: true };
  return [
    new deck.SolidPolygonLayer({
      ...raised,
      id: "obstacles",
      data: obstacles,
      getFillColor: OBSTACLE,
    }),
    new deck.SolidPolygonLayer({
      ...raised,
      id: "zones",
      data: zones,
      getFillColor: [...BAD, 50],
      parameters: SEE_THROUGH,
    }),
  ];
}

/**
 * Lines through the air, each over its shadow on the ground, and faint behind buildings.
 * @param {string} id
 * @param {Point[][]} paths
 * @param {number[]} [colour]
 * @returns {Untyped[]}
 */
export function pathLayers(id, paths, colour = TUBE) {
  const line = { data: paths, widthUnits: "pixels", billboard: true, jointRounded: true };
  return [
    new deck.PathLayer({
      ...line,
      id: `${id}-shadow`,
      getPath: (/** @type {Point[]} */ path) => path.map((at) => at.slice(0, 2)),
      getColor: [...INK, 50],
      getWidth: 1.5,
    }),
    new deck.PathLayer({
      ...line,
      id,
      getPath: (/** @type {Point[]} */ path) => path,
      getColor: colour,
      getWidth: 2.5,
    }),
    new deck.PathLayer({
      ...line,
      id: `${id}-hidden`,
      getPath: (/** @type {Point[]} */ path) => path,
      getColor: [...colour, 110],
      getWidth: 1.5,
      parameters: ON_TOP,
    }),
  ];
}

/**
 * Each path's clear tube, with hoops of its true width and height.
 * @param {Point[][]} paths
 * @param {number[]} tube_m how far it reaches to the side, and up and down
 * @returns {Untyped[]}
 */
export function tubeLayers(paths, tube_m) {
  const getPath = (/** @type {Point[]} */ path) => path;
  const line = { getPath, billboard: true, parameters: SEE_THROUGH };
  return [
    new deck.PathLayer({
      ...line,
      id: "tubes",
      data: paths,
      getColor: [...TUBE, 45],
      getWidth: 2 * Math.min(...tube_m),
    }),
    new deck.PathLayer({
      ...line,
      id: "hoops",
      data: paths.flatMap((path) => hoops(path, tube_m)),
      getColor: [...TUBE, 150],
      widthUnits: "pixels",
    }),
  ];
}

/**
 * @param {Point[]} path
 * @param {number[]} tube_m
 * @returns {Point[][]}
 */
function hoops(path, [side_m, vertical_m]) {
  const every = Math.ceil(path.length / HOOPS);
  return path.slice(1).flatMap((at, index) => {
    const [east_m, north_m] = offset_m(path[index], at);
    const run_m = Math.hypot(east_m, north_m);
    if (index % every > 0 || run_m === 0) return [];
    const hoop = Array.from({ length: HOOP_SIDES + 1 }, (_, corner) => {
      const angle = (2 * Math.PI * corner) / HOOP_SIDES;
      const aside = (side_m * Math.cos(angle)) / run_m;
      return moved(at, [-north_m * aside, east_m * aside, vertical_m * Math.sin(angle)]);
    });
    return [hoop];
  });
}

/**
 * Dots that are never hidden, each with a plumb line to the ground.
 * @param {string} id
 * @param {{at: Point, colour: number[]}[]} aircraft
 * @returns {Untyped[]}
 */
export function aircraftLayers(id, aircraft) {
  const getPosition = (/** @type {{at: Point}} */ { at }) => at;
  return [
    new deck.PathLayer({
      id: `${id}-plumb`,
      data: aircraft,
      getPath: (/** @type {{at: Point}} */ { at }) => [at, moved(at, [0.001, 0, -at[2]])],
      getColor: [...INK, 130],
      widthUnits: "pixels",
      billboard: true,
    }),
    new deck.ScatterplotLayer({
      id,
      data: aircraft,
      getPosition,
      getFillColor: (/** @type {{colour: number[]}} */ { colour }) => colour,
      getLineColor: WHITE,
      getRadius: 7,
      getLineWidth: 2,
      radiusUnits: "pixels",
      lineWidthUnits: "pixels",
      stroked: true,
      billboard: true,
      pickable: true,
      parameters: ON_TOP,
    }),
  ];
}

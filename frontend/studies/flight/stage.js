/** The map of a study that flies, before anything moves on it. */

import { el, fill } from "../../dom.js";
import { pin, pinName } from "../../map/markers.js";
import { COLOURS } from "../../map/overlays.js";
import { ASSUMED } from "../../map/site-map.js";

/** @import { Child } from "../../dom.js" */
/** @import { SiteMap } from "../../map/site-map.js" */
/** @import { Point } from "../../types.js" */

/**
 * @param {SiteMap} map
 * @param {{zones: unknown[], has_assumed_heights: boolean}} scene
 * @param {{name: string, role: string, symbol: string, at: Point}[]} places
 * @param {Child[]} legend the study's own entries
 */
export function stageFlight(map, scene, places, ...legend) {
  const markers = places.map(({ name, role, symbol, at }) => {
    const content = [pin(role, symbol), pinName(name)];
    return { at, element: el("span", { className: "flight-place" }, ...content) };
  });
  map.markers.set(markers);
  map.show3d();
  map.describe = ({ object }) => object?.name ?? null;
  fill(
    map.legend,
    ...legend,
    scene.zones.length > 0 && swatch([...COLOURS.zone, 0.45], "No-fly zone"),
    scene.has_assumed_heights && swatch(ASSUMED, "Height assumed"),
    "Shift-drag turns the view",
  );
}

/**
 * A legend's entry.
 * @param {number[]} colour
 * @param {string} words
 */
export function swatch(colour, words) {
  const patch = el("span");
  patch.style.background = `rgb(${colour})`;
  return el("span", { className: "swatch" }, patch, words);
}

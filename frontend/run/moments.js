/** Links from a result's tables to a moment of its playback. */

import { button } from "../dom.js";

/** @type {((time_s: number) => void) | undefined} */
let watch;

/** @param {(time_s: number) => void} show */
export function offerMoments(show) {
  watch = show;
}

/**
 * @param {string} text
 * @param {number} time_s
 * @returns {HTMLElement | undefined} none on a page without playback
 */
export function momentLink(text, time_s) {
  const looks = { className: "link", title: "Watch this moment" };
  return watch && button(text, () => watch?.(time_s), looks);
}

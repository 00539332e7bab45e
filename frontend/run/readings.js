/** The tiles at the top of every study's panel, which follow the clock. */

import { el, setText } from "../dom.js";

/** @param {string[]} labels */
export function createReadings(labels) {
  const values = labels.map(() => el("dd"));
  const tiles = labels.map((label, index) => el("div", {}, el("dt", {}, label), values[index]));
  return {
    element: el("dl", { className: "tiles readings" }, ...tiles),
    /** @param {string[]} texts one for each label */
    show(texts) {
      for (const [index, text] of texts.entries()) setText(values[index], text);
    },
  };
}

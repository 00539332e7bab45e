/** The colour of a sight margin, for the sight line, the route and the legend. */

import { quantity } from "../../units.js";
import { BAD, INK } from "../flight/layers.js";
import { swatch } from "../flight/stage.js";

/** @import { Point } from "../../types.js" */
/** @import { Samples } from "./types.js" */

/** @typedef {{words: string, colour: number[]}} Grade */

/** A margin is tight below the first of these times the required one, and ample above the second. */
const TIGHT = 1.25;
const AMPLE = 3;

export class Grades {
  #required_m;

  /** @param {number} required_m */
  constructor(required_m) {
    const [tight, ample] = [TIGHT, AMPLE].map((times) => quantity(times * required_m, "m", 2));
    this.#required_m = required_m;
    // Red to blue reads with every kind of colour blindness.
    this.lost = { words: "lost", colour: BAD };
    this.tight = { words: `under ${tight}`, colour: [235, 150, 20] };
    this.fair = { words: `under ${ample}`, colour: [86, 180, 233] };
    this.ample = { words: "more", colour: [20, 70, 170] };
    this.blind = { words: "blind stretch", colour: INK };
    this.unseen = { words: "battery stop", colour: [140, 148, 158] };
  }

  /**
   * @param {Samples} samples
   * @param {number} index
   * @returns {Grade}
   */
  at({ margin_m, phase, blind }, index) {
    const margin = margin_m[index];
    if (margin === null || phase[index] > 0) return this.unseen;
    if (margin < 0) return blind[index] ? this.blind : this.lost;
    if (margin < TIGHT * this.#required_m) return this.tight;
    return margin < AMPLE * this.#required_m ? this.fair : this.ample;
  }

  /**
   * The vehicle's way, cut wherever the grade changes.
   * @param {Samples} samples
   * @returns {{path: Point[], grade: Grade, name: string}[]}
   */
  stretches(samples) {
    /** @type {{path: Point[], grade: Grade, name: string}[]} */
    const found = [];
    samples.ugv.forEach(([lon, lat], index) => {
      const grade = this.at(samples, index);
      const last = found.at(-1);
      last?.path.push([lon, lat]);
      if (last?.grade === grade) return;
      found.push({ path: [[lon, lat]], grade, name: `Sight margin: ${grade.words}` });
    });
    return found;
  }

  legend() {
    const grades = [this.lost, this.tight, this.fair, this.ample, this.blind, this.unseen];
    return grades.map(({ words, colour }) => swatch(colour, words));
  }
}

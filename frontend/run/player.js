/** Plays one replication: one or two maps with the study's panels, and the curves, on one clock. */

import { algorithmLabel, byId, el, fill } from "../dom.js";
import { showFailure } from "../page.js";
import { shownCurve } from "../units.js";
import { Clock } from "./clock.js";
import { CurveChart } from "./curve-chart.js";
import { offerMoments } from "./moments.js";
import { Pane } from "./pane.js";
import { Timeline } from "./timeline.js";

/** @import { Chunk, Curve, Scene } from "../types.js" */
/** @import { Reel, Stage } from "./pane.js" */

/** Frames come in bursts, and a chart is too slow to draw for each. */
const CHART_DELAY_MS = 150;

export class Player {
  /** @type {Reel} */
  reel = { scenes: [], curves: new Map(), chunks: new Map() };
  /** @type {Pane[]} */
  #panes = [];
  /** @type {Map<string, CurveChart>} */
  #charts = new Map();
  #timeline = new Timeline({});
  #clock = new Clock((time_s) => this.#show(time_s));
  #context = { shared: {}, refresh: () => this.#refresh() };
  #complete = false;
  #chartTimer = 0;
  #stage;
  #labels;

  /**
   * @param {Stage} stage
   * @param {string[]} labels
   * @param {boolean} sideBySide
   */
  constructor(stage, labels, sideBySide) {
    this.#stage = stage;
    this.#labels = labels;
    this.#addPane(labels[0]);
    const toggle = byId("side-by-side", HTMLInputElement);
    toggle.checked = sideBySide;
    toggle.onchange = () => this.#arrange(toggle.checked);
    byId("side-by-side-choice").hidden = labels.length < 2;
    this.#arrange(sideBySide);
    offerMoments((time_s) => {
      this.#clock.setPlaying(false);
      this.#clock.seek(time_s);
      byId("player").scrollIntoView();
    });
  }

  /**
   * Forgets what came before: a run has started, or started again.
   * @param {Scene[]} scenes
   */
  begin(scenes) {
    this.#timeline = new Timeline(scenes[0]);
    this.#clock.reset(this.#timeline);
    for (const scene of scenes) this.#clock.extendTo(scene.duration_s ?? 0);
    this.#charts.clear();
    fill(byId("curves"));
    this.play({ scenes, curves: new Map(), chunks: new Map() });
  }

  /** @param {Reel} reel another replication, shown at the same moment */
  play(reel) {
    this.reel = reel;
    byId("player").hidden = false;
    for (const [label, curves] of reel.curves) this.addCurves(label, curves);
    this.#mount();
  }

  /**
   * @param {string} label
   * @param {Curve[]} curves
   */
  addCurves(label, curves) {
    this.reel.curves.set(label, curves);
    for (const curve of curves) {
      this.#clock.extendTo(curve.t_s.at(-1) ?? 0);
      if (this.#charts.has(chartOf(curve))) continue;
      const { colours } = this.#stage;
      const chart = new CurveChart(shownCurve(curve), this.#clock, this.#timeline, colours);
      this.#charts.set(chartOf(curve), chart);
      byId("curves").append(chart.element);
    }
    this.#scheduleCharts();
  }

  /**
   * @param {string} label
   * @param {Chunk} chunk
   */
  addChunk(label, chunk) {
    const { chunks } = this.reel;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (chunks.size === 0 && !calm) this.#clock.setPlaying(true);
    if (!chunks.has(label)) chunks.set(label, []);
    chunks.get(label)?.push(chunk);
    for (const pane of this.#panes) pane.addChunk(label, chunk);
    if (chunk.from_s <= this.#clock.time_s) this.#refresh();
    else if (this.#panes[0].label === label) this.#scheduleCharts();
  }

  /** No more frames will come. A run that ended before its first chunk has nothing to play. */
  async finish() {
    this.#complete = true;
    byId("player").hidden = this.reel.chunks.size === 0;
    this.#showChoices();
    this.#refresh();
    await Promise.all(this.#panes.map((pane) => pane.ready));
  }

  /** @param {string} label */
  #addPane(label) {
    const pane = new Pane(this.#stage, label, this.#panes.length === 0);
    this.#panes.push(pane);
    byId("panes").append(pane.element);
  }

  /** @param {boolean} sideBySide */
  #arrange(sideBySide) {
    const other = this.#labels.find((label) => label !== this.#panes[0].label);
    if (sideBySide && other) this.#addPane(other);
    else this.#panes.splice(1)[0]?.close();
    byId("panes").classList.toggle("side-by-side", this.#panes.length > 1);
    this.#mount();
  }

  #mount() {
    this.#showChoices();
    if (this.reel.scenes.length === 0) return;
    for (const pane of this.#panes) pane.mount(this.reel, this.#context);
    this.#refresh();
    const panes = [...this.#panes];
    Promise.all(panes.map((pane) => pane.ready.then(() => pane.map)))
      .then(([left, right]) => {
        left?.moveWith(right);
        right?.moveWith(left);
        if (panes[0].playback) this.#clock.suggestSpeed(panes[0].playback.speed);
      })
      .catch(showFailure);
  }

  #showChoices() {
    const alone = this.#panes.length === 1;
    const switches = this.#panes.map((pane, index) => {
      const name = `${["Algorithm", "Second algorithm"][index]} to watch`;
      const choices = this.#labels.map((label) => this.#choice(pane, label, `watched-${index}`));
      return el("fieldset", { className: "switch", "aria-label": name }, ...choices);
    });
    fill(byId("watched"), alone && switches[0]);
    for (const [index, pane] of this.#panes.entries()) fill(pane.head, !alone && switches[index]);
  }

  /**
   * @param {Pane} pane
   * @param {string} label
   * @param {string} name of the radio group
   */
  #choice(pane, label, name) {
    const onchange = () => {
      pane.label = label;
      this.#mount();
      /** @type {HTMLElement} */ (document.querySelector(`[name=${name}]:checked`)).focus();
    };
    const disabled = this.#complete && !this.reel.chunks.has(label);
    const checked = label === pane.label;
    const input = el("input", { type: "radio", name, value: label, checked, disabled, onchange });
    return el("label", {}, input, algorithmLabel(label, this.#stage.colours[label]));
  }

  #refresh() {
    for (const pane of this.#panes) pane.invalidate();
    this.#clock.redraw();
    this.#scheduleCharts();
  }

  #scheduleCharts() {
    clearTimeout(this.#chartTimer);
    this.#chartTimer = setTimeout(() => this.#drawCharts(), CHART_DELAY_MS);
  }

  #drawCharts() {
    const watched = [...new Set(this.#panes.map((pane) => pane.label))];
    const followed = this.#panes.map((p) => p.playback?.followedCurves(p.entry.algorithm) ?? []);
    for (const [title, chart] of this.#charts) {
      const here = (/** @type {Curve[]} */ all) =>
        all.filter((curve) => chartOf(curve) === title).map(shownCurve);
      const curves = new Map([...this.reel.curves].map(([label, all]) => [label, here(all)]));
      chart.draw({ watched, curves, followed: followed.map(here) });
    }
  }

  /** @param {number} time_s */
  #show(time_s) {
    const loaded_s = this.#panes.map((pane) =>
      pane.playback ? (this.reel.chunks.get(pane.label)?.at(-1)?.until_s ?? 0) : 0,
    );
    const waiting = !this.#complete || this.#panes.some((pane) => !pane.playback);
    this.#clock.available_s = waiting ? Math.min(...loaded_s) : Infinity;
    for (const pane of this.#panes) pane.show(time_s);
    for (const chart of this.#charts.values()) chart.showTime(time_s);
  }
}

/**
 * Curves in different units never share an axis.
 * @param {Curve} curve
 */
function chartOf({ chart, unit }) {
  return `${chart} (${unit})`;
}

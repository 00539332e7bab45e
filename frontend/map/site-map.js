/** A deck.gl map: the site's base layers, built by pydeck, under a study's own. */

import { ApiError, api } from "../api.js";
import { button, el, fill, setText } from "../dom.js";
import { quantity } from "../units.js";
import { loadLibrary } from "../vendor.js";
import { Markers, rounded } from "./markers.js";

/** @import { Point, Untyped } from "../types.js" */

/**
 * @typedef {object} BaseMap
 * @property {object} deck
 * @property {[Point, Point]} bounds
 * @property {Point} origin
 * @property {string} credit
 * @property {number | null} contour_m
 * @property {{name: string, ring: Point[]}[]} obstacles
 * @property {{name: string, ring: Point[]}[]} zones
 */

const FIT_MARGIN_PX = 50;
const FIT_MAX_ZOOM = 16;
const CLOSEST_ZOOM = 22;
const CLICK_PX = 4;
const PICKING_PX = 6;
export const TILT_DEG = 50;
const BUILDING = [222, 227, 234];
const FLAT_BUILDING = [203, 208, 215];
export const ASSUMED = [235, 205, 150];
const TOOLTIP_STYLE = { color: "white", padding: "4px 8px" };

/** @type {boolean | undefined} */
let webGlWorks;

/**
 * Fills the container with the map, or with why there is none. Without a site it comes hidden.
 * @param {HTMLElement} container
 * @param {string | BaseMap} source the base map, or its path in the API
 * @returns {Promise<SiteMap | null>}
 */
export async function openMap(container, source) {
  if (container.hidden) return null;
  let reason = "The map needs WebGL, which this browser has off. Everything else works.";
  if (hasWebGl()) {
    try {
      const fetched = typeof source === "string" ? api(source) : source;
      const [base] = await Promise.all([fetched, loadLibrary("deck.js")]);
      container.hidden = !base;
      return base && new SiteMap(container, base);
    } catch (error) {
      if (!(error instanceof ApiError)) reportError(error);
      reason = `The map cannot be drawn. ${error instanceof ApiError ? error.message : ""}`;
    }
  }
  container.classList.add("unavailable");
  fill(container, reason);
  return null;
}

/** Only a head start: a failure shows when a map asks for the library again. */
export function prepareMaps() {
  if (hasWebGl()) loadLibrary("deck.js").catch(() => {});
}

/** Making a context to ask is dear, so it is asked once. */
function hasWebGl() {
  webGlWorks ??= Boolean(document.createElement("canvas").getContext("webgl2"));
  return webGlWorks;
}

export class SiteMap {
  /** Holds a study's legend or hint, in the map's corner. */
  legend = el("div", { className: "map-legend" });
  controls = el("div", { className: "map-controls" });
  /**
   * Told of a click, with deck.gl's picking info.
   * @type {(at: Point, picked: Untyped) => void}
   */
  onClick = () => {};
  /**
   * Words for what the pointer is over. They are shown as text, never as markup.
   * @type {(picked: Untyped) => string | null}
   */
  describe = () => null;

  #container;
  #credit = el("p", { className: "map-credit" });
  /** @type {SiteMap | null | undefined} */
  #partner;
  #deck;
  /** @type {Untyped[]} */
  #baseLayers = [];
  #buildingStyle = {};
  /** @type {Untyped[]} */
  #layers = [];
  /** @type {Untyped} */
  #view = { pitch: 0, bearing: 0 };
  /** @type {{onPoint(at: Point): void, onHover(at: Point): void} | null} */
  #pen = null;

  /**
   * @param {HTMLElement} container
   * @param {BaseMap} base
   */
  constructor(container, base) {
    const surface = el("div", { className: "map-surface" });
    const pins = el("div", { className: "map-markers" });
    const zoom = (/** @type {number} */ by) => this.#look({ zoom: this.#view.zoom + by });
    this.controls.append(
      button("+", () => zoom(1), { "aria-label": "Zoom in" }),
      button("−", () => zoom(-1), { "aria-label": "Zoom out" }),
      button("Fit", () => this.fit(), { "aria-label": "Fit the whole site" }),
    );
    fill(container, surface, pins, this.controls, this.legend, this.#credit);
    this.#container = container;
    this.base = base;
    this.markers = new Markers(pins, () => this.#viewport());
    this.#deck = new deck.Deck({
      parent: surface,
      controller: { doubleClickZoom: false },
      pickingRadius: PICKING_PX,
      viewState: { longitude: 0, latitude: 0, zoom: 0 },
      onViewStateChange: (/** @type {Untyped} */ { viewState }) => this.#look(viewState),
      onResize: () => this.markers.place(),
      getCursor: (/** @type {Untyped} */ { isDragging, isHovering }) =>
        isDragging ? "grabbing" : this.#pen ? "crosshair" : isHovering ? "pointer" : "grab",
      getTooltip: (/** @type {Untyped} */ picked) => {
        // On leaving an object, deck.gl still names its layer.
        const text = picked.index >= 0 && !this.#pen && this.describe(picked);
        return text ? { text, className: "map-tooltip", style: TOOLTIP_STYLE } : null;
      },
    });
    this.#listen(surface);
    this.setBase(base);
    this.fit();
  }

  /** @returns {Point} */
  get centre() {
    return rounded([this.#view.longitude, this.#view.latitude]);
  }

  /** How far it is from the top of the view to its bottom. */
  get span_m() {
    return this.#viewport().metersPerPixel * this.#container.clientHeight;
  }

  /** @param {BaseMap} base */
  setBase(base) {
    const { PathLayer, SolidPolygonLayer, MapView } = deck;
    const configuration = { classes: { PathLayer, SolidPolygonLayer, MapView } };
    /** @type {Untyped} */
    const { layers, ...document } = base.deck;
    // The converter would walk through every row, which takes seconds on a city.
    const bare = layers.map((/** @type {Untyped} */ layer) => ({ ...layer, data: [] }));
    this.#baseLayers = new deck.JSONConverter({ configuration })
      .convert({ ...document, layers: bare })
      .layers.map((/** @type {Untyped} */ layer, /** @type {number} */ index) =>
        layer.clone({ data: layers[index].data }),
      );
    this.base = base;
    const contours = base.contour_m && `Contours every ${quantity(base.contour_m, "m")}`;
    setText(this.#credit, [contours, base.credit].filter(Boolean).join(" · "));
    this.#restyle();
  }

  /** @param {Untyped[]} layers deck.gl layers, drawn over the base map */
  setLayers(layers) {
    this.#layers = layers;
    this.#deck.setProps({ layers: [...this.#baseLayers, ...layers] });
  }

  /**
   * For studies that fly: marks assumed heights, and raises the buildings unless the view is from
   * straight above. Their sites may be tiny.
   * @param {number} [pitch]
   * @param {boolean} [pickable]
   */
  show3d(pitch = TILT_DEG, pickable = false) {
    const known = pitch ? BUILDING : FLAT_BUILDING;
    this.#buildingStyle = {
      extruded: pitch > 0,
      pickable,
      getFillColor: (/** @type {Untyped} */ { assumed }) => (assumed ? ASSUMED : known),
      updateTriggers: { getFillColor: known },
    };
    this.#restyle();
    this.#look({ pitch, bearing: 0, maxZoom: CLOSEST_ZOOM });
  }

  /**
   * While there is a pen, it is told of every click, and `onClick` of none.
   * @param {{onPoint(at: Point): void, onHover(at: Point): void} | null} pen
   */
  drawWith(pen) {
    this.#pen = pen;
    this.#container.classList.toggle("drawing", Boolean(pen));
  }

  /** @param {Point[]} [points] what to bring into view; the whole site unless there are several */
  fit(points = []) {
    const shown = points.length > 1 ? points : this.base.bounds;
    const corners = [Math.min, Math.max].map((pick) =>
      [0, 1].map((axis) => shown.reduce((edge, at) => pick(edge, at[axis]), shown[0][axis])),
    );
    const padding = shown === points ? FIT_MARGIN_PX : 0;
    const maxZoom = this.#view.maxZoom === CLOSEST_ZOOM ? CLOSEST_ZOOM : FIT_MAX_ZOOM;
    const fitted = this.#viewport().fitBounds(corners, { padding, maxZoom });
    this.#look({ longitude: fitted.longitude, latitude: fitted.latitude, zoom: fitted.zoom });
  }

  /** @param {Point} at moves to the middle, if it is out of view */
  bringIntoView(at) {
    const viewport = this.#viewport();
    const [x, y] = viewport.project(at);
    if (!viewport.containsPixel({ x, y })) this.#look({ longitude: at[0], latitude: at[1] });
  }

  /** @param {SiteMap | null | undefined} other pans and zooms along with this one */
  moveWith(other) {
    this.#partner = other;
  }

  /** Gives its WebGL context back, of which a browser has only a few. */
  close() {
    this.#deck.finalize();
  }

  /**
   * deck.gl's own clicks wait for a second one, and are lost when a slow frame makes them long.
   * @param {HTMLElement} surface
   */
  #listen(surface) {
    const pixel = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { left, top } = surface.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    const placeOf = (/** @type {number[]} */ xy) => rounded(this.#viewport().unproject(xy));
    let pressed = [0, 0];
    surface.addEventListener("pointerdown", (event) => (pressed = pixel(event)), true);
    surface.onpointermove = (event) => this.#pen?.onHover(placeOf(pixel(event)));
    surface.onclick = (event) => {
      const [x, y] = pixel(event);
      if (Math.hypot(x - pressed[0], y - pressed[1]) > CLICK_PX) return;
      if (this.#pen) return event.detail < 2 && this.#pen.onPoint(placeOf([x, y]));
      const picked =
        this.#deck.isInitialized && this.#deck.pickObject({ x, y, radius: PICKING_PX });
      this.onClick(placeOf([x, y]), picked || { index: -1 });
    };
  }

  #restyle() {
    this.#baseLayers = this.#baseLayers.map((layer) =>
      layer.id === "buildings" ? layer.clone(this.#buildingStyle) : layer,
    );
    this.setLayers(this.#layers);
  }

  /** @param {object} change */
  #look(change) {
    this.#see(change);
    if (this.#partner) this.#partner.#see(this.#view);
  }

  /** @param {object} change */
  #see(change) {
    this.#view = { ...this.#view, ...change, transitionDuration: 0 };
    this.#deck.setProps({ viewState: this.#view });
    this.markers.place();
  }

  #viewport() {
    const { clientWidth: width, clientHeight: height } = this.#container;
    return new deck.WebMercatorViewport({ ...this.#view, width, height });
  }
}

/**
 * What a study adds to the pages. The pages find it by the scenario's `kind`:
 *
 *     studies/<kind>/editor.js     exports createEditor(context: EditorContext): Editor
 *     studies/<kind>/playback.js   exports createPlayback(context: PlaybackContext): Playback
 *     studies/<kind>/style.css     is linked on both pages
 *
 * Forms, drawing, undo, previews, the socket, the clock, curves, the comparison and downloads come with the pages.
 */

import type { Form } from "../form/form.js";
import type { SiteMap } from "../map/site-map.js";
import type { Draft } from "../scenario/draft.js";
import type { Curve, Path, Point, Scene, Untyped } from "../types.js";

export interface EditorContext {
  draft: Draft;
  form: Form;
  /** Where each item of a list is, leaving out those that have no place. */
  placesIn(path: Path): Point[];
}

/** What only the study knows about its forms. */
export interface Advice {
  /** Whether a setting has no bearing on the scenario as it is. */
  hides?(path: Path): boolean;
  /** The names that a text setting may hold. */
  choicesAt?(path: Path): string[] | undefined;
  /** The settings that refer to this name, and so change with it. */
  followersOf?(path: Path): Path[];
  /** A new item or kind, with a first value for what the schema has no default for. */
  completed?(path: Path, value: Untyped): Untyped;
  /** Keeps what refers to a list's items by their number in step with it. */
  afterRearranging?(
    path: Path,
    before: Untyped[],
    write: (path: Path, value: unknown) => void,
  ): void;
}

export interface Editor extends Advice {
  /** Asked anew after every change. */
  collections(): Collection[];
  /** Whether anything flies, so that buildings, obstacles and zones matter. */
  flies(): boolean;
  /** What to draw first, while there is nothing to preview. */
  missing(): string;
  /** For the preview's paths, by name. */
  pathColour?(name: string): number[] | undefined;
}

/** A list in the scenario, shown as a table and, where its items have a place, on the map. */
export interface Collection {
  path: Path;
  title?: string;
  columns: (string | number)[];
  /** Said while it has no items. Without this, it is then left out. */
  empty?: string;
  summary?: string;
  /** A route: a line joins its items, and they can be moved up and down. */
  ordered?: boolean;
  /** Straight lines to draw, between places that belong to other lists. */
  links?: Point[][];
  tools: Tool[];
  /** More buttons for its heading. */
  actions?: { label: string; run(): void }[];
  badge(item: Untyped, index: number, count: number): Badge;
}

export interface Badge {
  name: string;
  /** Picks the pin's style. With none, the item is not on the map. */
  look?: string;
  symbol?: string;
  /** Of its area or line. */
  colour?: number[];
}

export interface Tool {
  label: string;
  hint: string;
  /** How many clicks make one thing. */
  clicks: number;
  /** It takes further clicks until the user finishes. */
  open?: "line" | "area";
  /** It stays in hand afterwards. */
  repeats?: boolean;
  /** Listed under More. */
  minor?: boolean;
  /** `points` is empty where the scenario has no site. */
  use(points: Point[]): void;
}

/** A page may hold two playbacks, and make a new one on the same map: use no fixed element ids. */
export interface PlaybackContext<S extends Scene = Scene> {
  scene: S;
  /** Null where the scenario has no site, or the browser no WebGL. */
  map: SiteMap | null;
  /** Has `show` and `followedCurves` called again, after the user chose something in the panel. */
  refresh(): void;
  /** The same object for both of two maps side by side, so that they follow one vehicle. */
  shared: { followed?: string };
}

export interface Playback {
  /** Stands beside the map, or alone where there is none. */
  panel: HTMLElement;
  /** Simulated seconds for each real one, until the user types another speed. */
  speed: number;
  /** Takes each algorithm's chunks, in time order. */
  addChunk(algorithm: string, chunk: Untyped): void;
  /** Draws one moment on the map and in the panel. Called on every animation frame while playing. */
  show(algorithm: string, time_s: number): void;
  /** Curves of what the user follows, each added to the chart that it names. */
  followedCurves(algorithm: string): Curve[];
}

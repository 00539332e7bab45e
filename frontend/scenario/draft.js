/** A scenario being edited. Its edits can be undone, and outlive a reload until they are saved. */

/** @import { Path, Scenario, Untyped } from "../types.js" */

export class Draft {
  /** @type {string[]} */
  #past = [];
  /** @type {string[]} */
  #future = [];
  /** The setting being typed in; all its keystrokes are undone as one. */
  #typing = "";
  #key;
  #saved;

  /**
   * Told of every change, and whether the fields must be built anew to show it.
   * @type {(reshaped: boolean) => void}
   */
  onChange = () => {};

  /** @param {Scenario} scenario */
  constructor(scenario) {
    this.#key = `airground:draft:${scenario.id}`;
    this.#saved = JSON.stringify(scenario.document);
    const kept = JSON.parse(localStorage.getItem(this.#key) ?? "null");
    /** Whether it goes on from edits made before the page was loaded. */
    this.wasKept = kept !== null;
    /** @type {Untyped} */
    this.document = kept?.document ?? JSON.parse(this.#saved);
    /**
     * The revision that the edits were made to, so that saving never overwrites a later one.
     * @type {number}
     */
    this.revision = kept?.revision ?? scenario.revision;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {Path} path
   * @returns {Untyped}
   */
  get(path) {
    return path.reduce((value, key) => value?.[key], this.document);
  }

  /**
   * Takes a value that its field already shows.
   * @param {Path} path
   * @param {unknown} value
   * @param {Path[]} [followers] settings that take the same value
   */
  set(path, value, followers = []) {
    if (this.#typing !== path.join(".")) this.#checkpoint();
    this.#typing = path.join(".");
    for (const each of [path, ...followers]) this.#write(each, value);
    this.#changed(false);
  }

  /**
   * Takes a value that the fields do not show yet, such as a longer list or a dragged position.
   * @param {Path} path
   * @param {unknown} value undefined to delete the key
   */
  reshape(path, value) {
    this.edit((write) => write(path, value));
  }

  /**
   * Like `reshape`, for several values that are undone as one.
   * @param {(write: (path: Path, value: unknown) => void) => void} change
   */
  edit(change) {
    this.#checkpoint();
    change((path, value) => this.#write(path, value));
    this.#changed(true);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /**
   * Goes back to the saved scenario. This too can be undone.
   * @param {number} revision the saved scenario's
   */
  discard(revision) {
    this.#checkpoint();
    this.document = JSON.parse(this.#saved);
    this.revision = revision;
    this.#changed(true);
  }

  /** Call once the edits are safe on the server. */
  forget() {
    localStorage.removeItem(this.#key);
  }

  /**
   * @param {Path} path
   * @param {unknown} value
   */
  #write(path, value) {
    const parent = this.get(path.slice(0, -1));
    const key = path[path.length - 1];
    if (value === undefined) delete parent[key];
    else parent[key] = value;
  }

  #checkpoint() {
    this.#past.push(JSON.stringify(this.document));
    this.#future = [];
    this.#typing = "";
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #travel(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(JSON.stringify(this.document));
    this.document = JSON.parse(state);
    this.#typing = "";
    this.#changed(true);
  }

  /** @param {boolean} reshaped */
  #changed(reshaped) {
    this.onChange(reshaped);
    const { document, revision } = this;
    if (JSON.stringify(document) === this.#saved) this.forget();
    else localStorage.setItem(this.#key, JSON.stringify({ document, revision }));
  }
}

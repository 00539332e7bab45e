/** Keeps the map, the lists, the forms and the preview in step with the draft. */

import { changeList, differences } from "../changes.js";
import { byId, fill } from "../dom.js";
import { objectFields } from "../form/fields.js";
import { COLOURS } from "../map/overlays.js";
import { AIRSPACE_LISTS, airspaceCollections } from "./airspace.js";
import { Canvas } from "./canvas.js";
import { highlightRow, listCard, showSummary } from "./cards.js";
import { cornersOf } from "./figures.js";
import { keepingFocus } from "./focus.js";
import { mountPreview } from "./preview.js";
import { siteFields } from "./site-fields.js";
import { SiteView } from "./site-view.js";
import { Toolbar } from "./toolbar.js";

/** @import { Form } from "../form/form.js" */
/** @import { Editor, EditorContext } from "../studies/interface.js" */
/** @import { Path, Scenario, Untyped } from "../types.js" */

const ELSEWHERE = ["format", "kind", "site"];

/**
 * The forms work at once. It settles when the map does too.
 * @param {Scenario} scenario
 * @param {Form} form
 * @param {(context: EditorContext) => Editor} createEditor
 */
export async function mountEditing(scenario, form, createEditor) {
  const { draft, root } = form;
  const cards = byId("list");
  const view = new SiteView(byId("map"), scenario, form);
  const toolbar = new Toolbar(byId("tools"), view);
  const canvas = new Canvas(form, view, toolbar);
  const placesIn = (/** @type {Path} */ path) =>
    Array.from(draft.get(path), (item, index) =>
      cornersOf(item, [...path, index], view.base?.origin),
    ).flatMap((corners) => corners.slice(0, 1).map(({ at }) => at));
  const editor = createEditor({ draft, form, placesIn });
  const collections = () => [
    ...editor.collections(),
    ...(editor.flies() ? airspaceCollections(form) : []),
  ];
  const preview = mountPreview(byId("preview"), scenario.id, form, (paths) =>
    canvas.showPreviewed(
      paths.map(({ name, points }) => {
        return { path: points, colour: editor.pathColour?.(name) ?? COLOURS.path, width_px: 3.5 };
      }),
    ),
  );

  function buildForms() {
    const lists = collections();
    const listed = new Set([...lists.map(({ path }) => path), ...AIRSPACE_LISTS].map(String));
    const unflown = (/** @type {Path} */ path) =>
      String(path) === "site,buildings" && !editor.flies();
    const hides = (/** @type {Path} */ path) =>
      listed.has(String(path)) || unflown(path) || Boolean(editor.hides?.(path));
    form.advice = { ...editor, hides };
    keepingFocus(() => {
      fill(cards, ...lists.map((collection) => listCard(form, collection)));
      fill(byId("site"), siteFields(form, scenario, view, editor.flies()));
      fill(byId("settings"), objectFields(form, root, [], ELSEWHERE));
    });
    form.markProblems([]);
  }

  function draw() {
    const lists = collections();
    const tools = lists.flatMap((collection) => collection.tools);
    // Without a site, only the first kind of thing can do without a place.
    toolbar.offer(view.base ? tools : tools.slice(0, Number(byId("map").hidden)));
    canvas.draw(lists, editor.flies());
    for (const collection of lists) showSummary(form, collection);
    highlightRow(cards, canvas.selected);
  }

  canvas.onSelect = (where) => highlightRow(cards, where);
  cards.addEventListener("focusin", ({ target }) => {
    const row = /** @type {Element} */ (target).closest("tbody")?.dataset.where;
    if (!row || row === canvas.selected || toolbar.tool) return;
    canvas.select(row);
    canvas.seek();
  });
  let wasFitted = false;
  view.onChange = (elsewhere) => {
    draw();
    if (!wasFitted) canvas.fit();
    else if (elsewhere) view.map?.fit();
    wasFitted ||= Boolean(view.map);
  };
  /** @type {Promise<void>} */
  let mapped = Promise.resolve();
  draft.onChange = (reshaped) => {
    if (reshaped) buildForms();
    draw();
    showChanges(scenario, form);
    mapped = view.follow();
    preview(editor.missing(), reshaped);
  };
  mountHistory(scenario, form);
  draft.onChange(true);
  await mapped;
}

/**
 * @param {Scenario} scenario
 * @param {Form} form
 */
function showChanges(scenario, { draft, root }) {
  const changes = differences(scenario.document, draft.document);
  fill(byId("changes"), changes.length > 0 && changeList(changes, root, draft.document));
  fill(byId("problems"));
  byId("discard").hidden = changes.length === 0;
  byId("undo", HTMLButtonElement).disabled = !draft.canUndo;
  byId("redo", HTMLButtonElement).disabled = !draft.canRedo;
}

/**
 * @param {Scenario} scenario
 * @param {Form} form
 */
function mountHistory(scenario, { draft, uploads }) {
  byId("undo").onclick = () => draft.undo();
  byId("redo").onclick = () => draft.redo();
  byId("discard").onclick = () => {
    for (const name of scenario.files) uploads.delete(name);
    draft.discard(scenario.revision);
  };
  document.addEventListener("keydown", (/** @type {Untyped} */ event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    // Text keeps the browser's own undo.
    if (!["z", "y"].includes(key) || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) draft.redo();
    else draft.undo();
  });
}

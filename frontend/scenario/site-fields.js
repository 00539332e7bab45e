/** The site's form. It asks for one source of roads, where the schema has two that exclude each other. */

import { el } from "../dom.js";
import { field, labelled, objectFields } from "../form/fields.js";
import { blank, branchesOf } from "../form/schema.js";
import { HEIGHTS } from "./airspace.js";

/** @import { Form } from "../form/form.js" */
/** @import { Scenario } from "../types.js" */
/** @import { SiteView } from "./site-view.js" */

const SOURCES = { file: "A map file", grid: "A street grid", none: "No map" };
const [FILE, GRID] = ["file", "grid"].map((key) => ["site", key]);

/**
 * @param {Form} form
 * @param {Scenario} scenario as it is stored
 * @param {SiteView} view
 * @param {boolean} flies terrain then matters too much to be folded away
 */
export function siteFields(form, scenario, view, flies) {
  const { draft, root } = form;
  const source = draft.get(FILE) != null ? "file" : draft.get(GRID) ? "grid" : "none";
  const [gridSchema] = branchesOf(form.schemaAt(GRID), root);
  const saved = scenario.document.site;

  /** @param {string} next */
  function choose(next) {
    const isFile = next === "file";
    draft.edit((write) => {
      write(FILE, isFile ? (saved.file ?? "") : null);
      write(GRID, next === "grid" ? (saved.grid ?? blank(gridSchema, root)) : null);
      // A map says where it lies. Anything else stays where the last one was.
      const ownOrigin = saved.file ? saved.origin : null;
      write(["site", "origin"], isFile ? ownOrigin : (view.base?.origin ?? null));
      write(["site", "crop"], isFile ? saved.crop : null);
      write(HEIGHTS, isFile ? structuredClone(saved.buildings.heights) : []);
    });
  }

  const path = ["site", "source"];
  const select = el(
    "select",
    { id: form.idOf(path), value: source, onchange: () => choose(select.value) },
    ...Object.entries(SOURCES).map(([value, label]) => el("option", { value }, label)),
  );
  const about = { title: "Roads and buildings", description: "Where they come from." };
  const fileSchema = { ...form.schemaAt(FILE), anyOf: undefined, type: "string" };
  const { properties } = form.schemaAt(["site"]);
  const terrain = { ...properties.terrain, advanced: !flies };
  const shown = { properties: { ...properties, terrain } };
  const rest = objectFields(form, shown, ["site"], ["file", "grid"]);
  rest.firstElementChild?.prepend(
    labelled(form, about, path, select),
    source === "file" ? field(form, fileSchema, FILE) : "",
  );
  if (source === "grid") {
    rest.firstElementChild?.append(field(form, { ...gridSchema, title: "Street grid" }, GRID));
  }
  return rest;
}

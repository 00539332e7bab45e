/** The scenario page: edit on the map and in forms, then run or save. */

import { ApiError, api, fetchStudy } from "../api.js";
import { byId, fill } from "../dom.js";
import { Form } from "../form/form.js";
import { prepareMaps } from "../map/site-map.js";
import { importStudy, showNotice, startPage } from "../page.js";
import { mountWhatIf } from "../workbench/what-if.js";
import { Draft } from "./draft.js";
import { mountEditing } from "./editing.js";
import { problemLines } from "./problems.js";
import { mountRunOptions } from "./run-options.js";
import { save, startRun } from "./saving.js";
import { keepUploads } from "./uploads.js";

/** @import { Scenario } from "../types.js" */

startPage(async ({ id, kind, colours }) => {
  if (!byId("map").hidden) prepareMaps();
  /** @type {Promise<Scenario>} */
  const stored = api(`scenarios/${id}/`);
  const [scenario, study, { createEditor }] = await Promise.all([
    stored,
    fetchStudy(kind),
    importStudy(kind, "editor"),
  ]);
  const draft = new Draft(scenario);
  const form = new Form(study.schema, draft, scenario.files);
  await keepUploads(id, form);
  const readOptions = mountRunOptions(id, study, colours);
  mountWhatIf({ scenario, study, form, colours });
  if (draft.revision !== scenario.revision) {
    showNotice(
      "This scenario was saved elsewhere after you began these edits. " +
        "Save them as a copy, or discard them.",
    );
  }

  const isBlank = "blank" in byId("actions").dataset;
  byId("run-form").onsubmit = (event) => {
    event.preventDefault();
    submit(form, async () => `/runs/${await startRun(scenario, form, readOptions(), isBlank)}/`);
  };
  for (const element of document.querySelectorAll("[data-save]")) {
    const asCopy = element.getAttribute("data-save") === "copy";
    element.addEventListener("click", () =>
      submit(form, async () => `/scenarios/${await save(scenario, form, asCopy)}/`),
    );
  }
  document.getElementById("delete")?.addEventListener("click", () => {
    if (!confirm(`Delete “${scenario.name}” for good? Its runs are kept.`)) return;
    submit(form, async () => {
      await api(`scenarios/${id}/`, "DELETE");
      draft.forget();
      return "/";
    });
  });

  const mapped = mountEditing(scenario, form, createEditor);
  byId("actions", HTMLFieldSetElement).disabled = false;
  await mapped;
  document.body.dataset.ready = "true";
});

/**
 * Runs one action at a time, and shows what the server finds wrong with it.
 * @param {Form} form
 * @param {() => Promise<string>} action gives the page to go to
 */
async function submit(form, action) {
  const actions = byId("actions", HTMLFieldSetElement);
  if (actions.disabled) return;
  actions.disabled = true;
  try {
    location.assign(await action());
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(byId("problems"), ...problemLines(form, error.problems));
    form.markProblems(error.problems);
    form.goTo(error.problems[0].where);
  } finally {
    actions.disabled = false;
  }
}

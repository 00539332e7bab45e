/** Says why a run failed in the words of the scenario's forms, where the server names paths. */

import { api, fetchStudy } from "../api.js";
import { Form } from "../form/form.js";
import { showNotice } from "../page.js";
import { Draft } from "../scenario/draft.js";
import { problemInWords } from "../scenario/problems.js";

/** @import { Problem } from "../types.js" */

/**
 * @param {string} id of a run that has failed
 * @param {string} kind
 */
export async function explainFailure(id, kind) {
  const [run, { schema }] = await Promise.all([api(`runs/${id}/`), fetchStudy(kind)]);
  const form = new Form(schema, new Draft(run), []);
  const causes = run.problems.map((/** @type {Problem} */ each) => problemInWords(form, each));
  if (causes.length > 0) showNotice(causes.join("\n"), "error");
}

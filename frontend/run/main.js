/** The page of a run or a comparison. Live or long finished, it is built from the same frames. */

import { api, fetchStudy } from "../api.js";
import { byId, setText } from "../dom.js";
import { importStudy, showFailure, showNotice, startPage } from "../page.js";
import { showComparison } from "./comparison.js";
import { explainFailure } from "./failure.js";
import { mountJob } from "./job.js";
import { Player } from "./player.js";
import { showChanges, showVariants } from "./record.js";
import { offerWorst } from "./worst.js";

/** @import { Overview } from "../types.js" */

startPage(async ({ id, kind, colours, entries = [], maps = [] }) => {
  const compared = maps.length > 1;
  const createPlayback = importStudy(kind, "playback").then((module) => module.createPlayback);
  const stage = { createPlayback, colours, maps, entries: Object.fromEntries(entries) };
  const labels = entries.map(([label]) => label);
  const player = new Player(stage, labels, compared);
  let asked = 0;
  let pruned = false;
  /** @type {Overview | undefined} */
  let latest;

  /** @param {Overview} overview */
  function showFigures(overview) {
    latest = overview;
    const partial = `From ${overview.replications} of the ${asked} replications asked for.`;
    setText(byId("answer-basis"), overview.replications < asked ? partial : "");
    showComparison(overview, colours);
    if (overview.variants) showVariants(overview.variants);
  }

  mountJob(id, showFigures, (frame) => {
    if (frame.type === "scene") {
      asked = frame.replications;
      player.begin(frame.scene.scenes ?? [frame.scene]);
    } else if (frame.type === "curves") player.addCurves(frame.algorithm, frame.curves);
    else if (frame.type === "chunk") player.addChunk(frame.algorithm, frame.chunk);
    else if (frame.type === "pruned") pruned = true;
    else if (frame.type === "end") {
      if (pruned) showNotice("The playback was removed to save space. Run it again to watch it.");
      if (frame.state === "done" && latest) offerWorst(id, latest, frame.files, player);
      if (frame.state === "failed" && !compared) explainFailure(id, kind).catch(showFailure);
      player.finish().then(() => {
        document.body.dataset.ready = "true";
      }, showFailure);
    }
  });
  if (compared) return;
  const [run, study] = await Promise.all([api(`runs/${id}/`), fetchStudy(kind)]);
  showChanges(run, study.schema);
});

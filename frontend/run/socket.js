/** Follows a job's frames. A dropped socket goes on from the last frame that it had. */

import { reportConnection } from "../api.js";
import { byId, el, setText } from "../dom.js";

/** @import { Frame } from "../types.js" */

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;
/** A notice that is replaced within this time, as in a replay, is never shown. */
const NOTICE_DELAY_MS = 400;

const standstill = el("p", { id: "standstill", className: "notice", role: "status" });
let noticeTimer = 0;

/**
 * @param {string} jobId
 * @param {(frame: Frame) => void} onFrame
 */
export function followJob(jobId, onFrame) {
  let cursor = 0;
  let ended = false;
  let retry_ms = FIRST_RETRY_MS;

  function connect() {
    const origin = location.origin.replace(/^http/, "ws");
    const socket = new WebSocket(`${origin}/ws/jobs/${jobId}/?after=${cursor}`);
    socket.onopen = () => reportConnection(true);
    socket.onmessage = ({ data }) => {
      /** @type {Frame} */
      const frame = JSON.parse(data);
      cursor = frame.n;
      ended = frame.type === "end";
      retry_ms = FIRST_RETRY_MS;
      if (frame.type === "notice") showStandstill(frame.notice);
      if (ended) showStandstill("");
      onFrame(frame);
    };
    socket.onclose = () => {
      if (ended) return;
      reportConnection(false);
      setTimeout(connect, retry_ms);
      retry_ms = Math.min(2 * retry_ms, LAST_RETRY_MS);
    };
  }
  byId("notice").after(standstill);
  connect();
}

/** @param {string} notice why the job stands still, or empty once it goes on */
function showStandstill(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => setText(standstill, notice), NOTICE_DELAY_MS);
}

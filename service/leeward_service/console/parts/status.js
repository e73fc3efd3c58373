// A camera's state in a word, a colour and a sentence.

import { sentence } from "../core/api.js";
import { h, setText } from "../core/dom.js";

const STATES = {
  online: { word: "Online", tone: "good" },
  learning: { word: "Learning", tone: "busy" },
  connecting: { word: "Connecting", tone: "busy", notice: "Connecting…" },
  pending: { word: "Pending", tone: "busy", notice: "Waiting for a worker…" },
  frozen: { word: "Frozen", tone: "bad", notice: "The picture has frozen." },
  offline: { word: "Offline", tone: "bad", notice: "The camera is offline." },
  disabled: { word: "Disabled", tone: "idle", notice: "This camera is switched off." },
  unknown: { word: "Unknown", tone: "idle" },
};
const MOTION = { word: "Motion", tone: "motion" };

/** Why there is no live picture, if the state explains it. */
export function noticeFor({ state, error }) {
  const { notice } = STATES[state];
  return notice && error ? sentence(error) : notice;
}

export const inTrouble = ({ state }) => ["offline", "frozen", "pending"].includes(state);

export function statusBadge() {
  const element = h("span.badge");
  return {
    element,
    set(status) {
      const { word, tone } = status.motion ? MOTION : STATES[status.state];
      setText(element, word);
      if (element.dataset.tone !== tone) element.dataset.tone = tone;
    },
  };
}

// One card for each event. A finished motion event is told by its last message, an open one by its status.

import { sentence } from "../core/api.js";
import { h, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { duration } from "../core/wording.js";
import { icon } from "../parts/icons.js";
import { LivePicture } from "../parts/picture.js";
import { playClips } from "./player.js";
import { startOf, timeElement } from "./time.js";

const NOTICES = {
  "scene.changed": { title: "Scene changed", symbol: "theme", tone: "busy" },
  "camera.online": { title: "Came online", symbol: "check", tone: "good" },
  "camera.offline": { title: "Went offline", symbol: "alert", tone: "bad" },
};

/** `feed` gives the player the events before and after this one. */
export function messageCard(message, feed, title = fleet.name(message.camera)) {
  const caption = (detail) => eventCaption(title, timeElement(startOf(message)), h("span.muted", detail));
  const isMotion = message.type === "motion.ended";
  return { element: isMotion ? motionCard(message, feed, caption) : noticeCard(message, caption) };
}

function eventCaption(title, when, detail) {
  return h("span.event-caption", h("strong", { title }, title), when, detail);
}

const motionIn = (zones) => (zones?.length ? `Motion in ${zones.join(", ")}` : "Motion");

function motionCard(message, feed, caption) {
  const missing = () => h("span.blank", icon("picture"), "No snapshot");
  const snapshot = message.snapshot
    ? h("img", {
        loading: "lazy",
        src: message.snapshot,
        alt: "",
        onerror: () => snapshot.replaceWith(missing()),
      })
    : missing();
  const length =
    message.duration != null && h("span.length", message.clip && icon("play"), duration(message.duration));
  return h(
    "button.event",
    { onclick: () => playClips(message, feed) },
    h("span.thumbnail", snapshot, length),
    caption(motionIn(message.zones)),
  );
}

function noticeCard(message, caption) {
  const { title, symbol, tone } = NOTICES[message.type];
  return h(
    "a.event.notice",
    { href: `#/cameras/${message.camera}` },
    h("span.emblem", { "data-tone": tone }, icon(symbol)),
    caption(message.reason ? `${title}. ${sentence(message.reason)}` : title),
  );
}

export function openEventCard(camera, signal) {
  const picture = new LivePicture(camera, "overlay", signal);
  const detail = h("span.muted");
  const badge = h("span.badge", { "data-tone": "motion" }, "Now");
  return {
    element: h(
      "a.event.moving",
      { href: `#/cameras/${camera}` },
      picture.element,
      eventCaption(fleet.name(camera), badge, detail),
    ),
    update: () => setText(detail, motionIn(fleet.status(camera).zones)),
    dispose: () => picture.dispose(),
  };
}

// Plays an event's clip, or says why it cannot.

import { sentence } from "../core/api.js";
import { h, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { duration, moment, percent } from "../core/wording.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { chips, facts } from "../parts/layout.js";
import { modal } from "../parts/modal.js";
import { startOf } from "./time.js";

export function playClips(first, feed) {
  const body = h("div");
  let shown;
  const neighbour = (step) => {
    const events = feed.messages.filter(({ type }) => type === "motion.ended");
    events.sort((a, b) => startOf(b) - startOf(a));
    return events[events.findIndex(({ id }) => id === shown.id) + step];
  };
  const newer = iconButton("back", "Newer event", () => show(neighbour(-1)));
  const older = iconButton("forward", "Older event", () => show(neighbour(1)));
  const close = iconButton("close", "Close", () => dialog.close());
  close.autofocus = true;
  const dialog = modal("Event", h("div.actions", newer, older, close), body);

  function show(message) {
    if (!message) return;
    shown = message;
    setText(dialog.querySelector("h2"), fleet.name(message.camera));
    newer.ariaDisabled = !neighbour(-1);
    older.ariaDisabled = !neighbour(1);
    setChildren(body, eventView(message));
  }
  dialog.classList.add("player");
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  show(first);
}

function eventView(message) {
  const screen = h("div.clip");
  const download = (path, label, extension) =>
    h(
      "a.button",
      { href: path, download: `${message.camera}-${message.event_id}.${extension}` },
      icon("download"),
      label,
    );
  const downloads = h(
    "div.actions",
    message.snapshot && download(message.snapshot, "Snapshot", "jpg"),
    message.clip && download(message.clip, "Clip", "mp4"),
  );

  function explain(title, text, action) {
    const still =
      message.snapshot && h("img", { src: message.snapshot, alt: "", onerror: () => still.remove() });
    setChildren(screen, still, h("div.excuse", { role: "alert" }, h("strong", title), h("p", text), action));
  }
  /** A video element reports a missing file and an unknown codec alike, so ask the server. */
  async function diagnose() {
    const answer = await fetch(message.clip, { headers: { Range: "bytes=0-0" } }).catch(() => null);
    if (answer?.ok) {
      const advice = "It is probably H.265. Open it in a video player, or set the camera to H.264.";
      explain("This browser cannot play the clip", advice, download(message.clip, "Download clip", "mp4"));
    } else if (answer?.status === 404) {
      explain("The clip is no longer stored", "Recordings are removed when they pass the age or size limit.");
      downloads.lastChild.remove();
    } else {
      explain("The clip could not be loaded", "The server did not send it. Try again in a moment.");
    }
  }

  if (message.clip) {
    const video = h("video", {
      src: message.clip,
      controls: true,
      autoplay: true,
      playsinline: true,
      onerror: diagnose,
    });
    video.muted = true;
    screen.append(video);
  } else {
    explain("No clip was saved", "If recording has stopped, the camera’s page says why.");
  }
  const details = facts([
    ["Started", moment(startOf(message))],
    ["Lasted", message.duration != null && duration(message.duration)],
    ["Largest", message.peak > 0 && `${percent(message.peak)} of the picture`],
    ["Zones", message.zones?.length > 0 && chips(message.zones)],
    ["Cut short", message.reason && sentence(message.reason)],
  ]);
  return [screen, h("footer", details, downloads)];
}

// One camera: its live picture, its tuning, its zones and its latest events.

import { api, sentence } from "../core/api.js";
import { h, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { pictureSize } from "../core/wording.js";
import { recentEvents } from "../events/recent.js";
import { iconButton, toggle } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { card, facts, pageHead, verdict } from "../parts/layout.js";
import { confirmed } from "../parts/modal.js";
import { LivePicture, chosenKind, kindChooser } from "../parts/picture.js";
import { notFound } from "../parts/states.js";
import { statusBadge } from "../parts/status.js";
import { toast, toastFailure } from "../parts/toast.js";
import { detectionPanel } from "./detection.js";
import { Settings } from "./settings.js";
import { ZoneEditor } from "./zone-editor.js";
import { zonesPanel } from "./zone-list.js";

const FLASH_MS = 2500;
const CROSSING = "A zone’s edges may not cross. Go round its outline in order.";

export function cameraPage({ id, signal }) {
  const gone = () => notFound("There is no such camera");
  if (!fleet.cameras.has(id)) return gone();
  const settings = new Settings(id, signal);
  const editor = new ZoneEditor(settings, signal);
  const { element: viewer, previewArea } = stage(id, settings, editor, signal);
  const page = h(
    "div",
    head(id, settings, signal),
    h(
      "div.camera",
      viewer,
      h(
        "div.stack.panels",
        zonesPanel(settings, editor, previewArea),
        detectionPanel(settings, previewArea),
        streamPanel(id, settings, signal),
      ),
      recentEvents(id, signal),
    ),
  );
  settings.on("refused", (error) =>
    toastFailure("Not saved.", error.message.includes("self-crossing") ? new Error(CROSSING) : error),
  );
  fleet.on("cameras", () => fleet.cameras.has(id) || setChildren(page, gone()), signal);
  return page;
}

function head(id, settings, signal) {
  const [title, badge] = [h("span"), statusBadge()];
  const power = toggle("Enabled", (enabled) => settings.set({ enabled }));
  const update = () => {
    setText(title, fleet.name(id));
    badge.set(fleet.status(id));
    power.set(settings.current.enabled);
  };
  update();
  fleet.on("change", update, signal);
  settings.on("change", update);
  return pageHead(
    { title, beside: badge.element, back: ["#/", "Cameras"] },
    fleet.canEdit && [
      h("label.check", power.element, "Enabled"),
      h("a.button", { href: `#/cameras/${id}/connection` }, icon("plug"), "Edit connection"),
      iconButton("trash", "Delete camera", () => remove(id)),
    ],
  );
}

async function remove(id) {
  const name = fleet.name(id);
  const loss = "Its settings, zones and stored password are removed for good.";
  if (!(await confirmed(`Delete “${name}”?`, loss, "Delete"))) return;
  try {
    await api.delete(`/cameras/${id}`);
    location.hash = "#/";
    toast(`Deleted “${name}”.`);
  } catch (error) {
    toastFailure("Not deleted.", error);
  }
}

/** `previewArea(share)` shows on the picture how large that share of it is. */
function stage(id, settings, editor, signal) {
  const picture = new LivePicture(id, chosenKind(), signal);
  const sample = h("span.area-sample");
  const frame = h("div.frame", picture.element, editor.layers, sample);
  const screen = h("div.screen", frame);
  const saved = h("span.saved", icon("check"), "Saved");
  const enlarge =
    document.fullscreenEnabled && iconButton("expand", "Full screen", () => screen.requestFullscreen());
  let aspect = 16 / 9;

  function fit() {
    const size = fleet.status(id).source_size;
    if (size) aspect = size[0] / size[1];
    frame.style.setProperty("--aspect", aspect);
    screen.classList.toggle("moving", fleet.status(id).motion);
  }
  fit();
  fleet.on("change", fit, signal);
  settings.on("saved", () => flash(saved));
  return {
    element: h(
      "section.viewer",
      { "aria-label": "Live view" },
      h("div.mount", screen),
      editor.toolbar,
      h(
        "div.view-tools",
        kindChooser((kind) => picture.show(kind)),
        saved,
        enlarge,
      ),
    ),
    previewArea(share) {
      flash(sample);
      sample.style.width = `${100 * Math.sqrt(share / aspect)}%`;
    },
  };
}

function flash(element) {
  element.animate({ visibility: ["visible", "visible"], opacity: [1, 1, 1, 0] }, FLASH_MS);
}

function streamPanel(id, settings, signal) {
  const body = h("div.stack");
  function update() {
    if (!getSelection().isCollapsed && body.contains(getSelection().anchorNode)) return;
    const {
      source_size: size,
      fps,
      lag_seconds: lag,
      worker,
      counters,
      recording_error: fault,
    } = fleet.status(id);
    setChildren(
      body,
      fault && verdict("bad", "Not recording.", sentence(fault)),
      facts([
        ["Id", h("code", id)],
        ["Address", h("code", settings.current.source)],
        ["Picture", size && pictureSize(size)],
        ["Analysed", fps > 0 && `${fps.toFixed(1)} frames a second`],
        ["Lag", lag != null && `${Math.round(1000 * lag)} ms`],
        ["Reconnects", counters?.reconnects || null],
        ["Worker", worker],
      ]),
    );
  }
  update();
  fleet.on("change", update, signal);
  return card("Stream", body);
}

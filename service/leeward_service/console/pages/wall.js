// Every camera, live.

import { api } from "../core/api.js";
import { h, keyedList, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { idFor } from "../core/names.js";
import { count } from "../core/wording.js";
import { button, select } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { pageHead } from "../parts/layout.js";
import { LivePicture, chosenKind, kindChooser } from "../parts/picture.js";
import { emptyState } from "../parts/states.js";
import { inTrouble, statusBadge } from "../parts/status.js";
import { toastFailure } from "../parts/toast.js";

const FILTERS = {
  all: { label: "All cameras", passes: () => true },
  motion: { label: "With motion", passes: (status) => status.motion },
  trouble: { label: "Needing attention", passes: inTrouble },
};
const FILTER_FROM = 5; // cameras; fewer fit on a screen

export function wallPage({ signal }) {
  const pictures = new Set();
  const summary = h("span");
  const search = h("input", { type: "search", placeholder: "Find a camera", "aria-label": "Find a camera" });
  const choices = Object.entries(FILTERS).map(([key, { label }]) => [key, label]);
  const filter = select(choices, "all", { "aria-label": "Show" });
  const filters = h("div.filters", { oninput: update }, search, filter);
  const grid = h("div.wall");
  const showTiles = keyedList(
    grid,
    (camera) => camera.id,
    (camera) => tile(camera.id, pictures, signal),
  );
  const chooser = kindChooser((kind) => pictures.forEach((picture) => picture.show(kind)));
  const head = pageHead({ title: "Cameras", note: summary }, chooser, fleet.canEdit && addLink());
  const noMatch = emptyState("search", "No camera matches", "Cameras appear here as soon as they do.");
  const welcome = firstSteps();

  function update() {
    const cameras = [...fleet.cameras.values()];
    const words = search.value.trim().toLowerCase();
    const shown = cameras.filter(
      ({ id, name }) =>
        `${name ?? ""} ${id}`.toLowerCase().includes(words) && FILTERS[filter.value].passes(fleet.status(id)),
    );
    showTiles(shown.toSorted((a, b) => b.enabled - a.enabled));
    setText(summary, summarise(cameras.map(({ id }) => fleet.status(id))));
    grid.dataset.tiles = shown.length;
    head.hidden = !cameras.length;
    welcome.hidden = cameras.length > 0;
    noMatch.hidden = shown.length > 0 || !cameras.length;
    filters.hidden = cameras.length < FILTER_FROM && !words && filter.value === "all";
  }
  update();
  fleet.on("change", update, signal);
  return h("div", head, filters, grid, noMatch, welcome);
}

function summarise(statuses) {
  const moving = statuses.filter(FILTERS.motion.passes).length;
  const troubled = statuses.filter(inTrouble).length;
  const parts = [
    count(statuses.length, "camera"),
    moving && `${moving} with motion`,
    troubled && `${troubled} ${troubled === 1 ? "needs" : "need"} attention`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function tile(id, pictures, signal) {
  const picture = new LivePicture(id, chosenKind(), signal);
  const [name, zones, badge] = [h("strong"), h("span.muted"), statusBadge()];
  const caption = h("div.caption", name, zones, badge.element);
  const element = h("a.tile", { href: `#/cameras/${id}` }, picture.element, caption);
  pictures.add(picture);
  return {
    element,
    update() {
      const status = fleet.status(id);
      setText(name, fleet.name(id));
      setText(zones, status.zones.join(", "));
      badge.set(status);
      element.classList.toggle("moving", status.motion);
    },
    dispose() {
      pictures.delete(picture);
      picture.dispose();
    },
  };
}

const addLink = () => h("a.button.primary", { href: "#/add" }, icon("plus"), "Add camera");

function firstSteps() {
  if (!fleet.canEdit) return emptyState("camera", "No cameras yet", "They appear here once they are added.");
  return emptyState(
    "camera",
    "Add your first camera",
    "All it takes is the stream’s address. With no camera at hand, try a generated garden: " +
      "wind in the trees, ripples on the pond, and now and then a visitor.",
    addLink(),
    button("Try a demo camera", addDemo, { symbol: "play" }),
  );
}

async function addDemo() {
  const id = idFor("demo", [...fleet.cameras.keys()]);
  try {
    await api.post("/cameras", { id, name: "Demo garden", source: "demo://garden" });
    location.hash = `#/cameras/${id}`;
  } catch (error) {
    toastFailure("The demo camera was not added.", error);
  }
}

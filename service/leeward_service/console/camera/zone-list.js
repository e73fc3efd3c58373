// The panel that lists the zones, with the selected one's settings.

import { h, keyedList, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { button, field, slider, toggle } from "../parts/controls.js";
import { card } from "../parts/layout.js";
import { toast, toastFailure } from "../parts/toast.js";
import { AREA, SENSITIVITY } from "./scales.js";
import { zoneState } from "./zone-shapes.js";

const WORDS = { off: "Off", ignored: "Ignored", moving: "Motion", watched: "Quiet" };

export function zonesPanel(settings, editor, previewArea) {
  const list = h("ul.zone-list");
  const note = h(
    "p.hint",
    "Motion counts everywhere but in ignored areas. Zones say where it was, and each can have its own tuning.",
  );
  const drawButton = button("Draw zone", () => editor.draw(false), { symbol: "zone" });
  const ignoreButton = button("Ignore area", () => editor.draw(true), { symbol: "ignore" });
  // A row is keyed by its place, so that it stays, with the focus in it, when its zone is renamed.
  const showRows = keyedList(list, Number, (index) => zoneRow(index, settings, editor, previewArea));

  function update() {
    showRows([...settings.current.zones.keys()]);
  }
  update();
  editor.on("change", update);
  editor.on("drawn", () => {
    const name = list.querySelector("input[name]");
    if (matchMedia("(pointer: coarse)").matches) return; // an on-screen keyboard would hide the picture
    name.focus();
    name.select();
  });
  editor.on("done", (name) => {
    const row = list.children[settings.current.zones.findIndex((zone) => zone.name === name)];
    (row?.querySelector("button") ?? drawButton).focus({ preventScroll: true });
  });
  return card("Zones", list, note, fleet.canEdit && h("div.pair", drawButton, ignoreButton));
}

function zoneRow(index, settings, editor, previewArea) {
  const zone = () => settings.current.zones[index];
  const isOpen = () => editor.selected === zone().name;
  const [name, state, drawer] = [h("span.name"), h("span.state"), h("div")];
  const title = fleet.canEdit
    ? h("button.zone-title", { onclick: () => editor.select(isOpen() ? null : zone().name) }, name, state)
    : h("div.zone-title", name, state);
  const power = toggle("", (enabled) => settings.setZone(zone().name, { enabled }));
  const element = h("li", h("div.row", title, fleet.canEdit && power.element), drawer);
  let details = null;

  return {
    element,
    update() {
      const status = fleet.status(settings.current.id);
      element.className = zoneState(zone(), status);
      const unwatched = element.className === "watched" && status.state !== "online";
      setText(name, zone().name);
      setText(state, unwatched ? "" : WORDS[element.className]);
      if (!fleet.canEdit) return;
      power.element.ariaLabel = `${zone().name} on`;
      power.set(zone().enabled);
      title.ariaExpanded = isOpen();
      if (isOpen() !== Boolean(details)) {
        details = isOpen() ? zoneDetails(zone, settings, editor, previewArea) : null;
        setChildren(drawer, details?.element);
      }
      details?.update();
    },
  };
}

function zoneDetails(zone, settings, editor, previewArea) {
  const set = (fields) => settings.setZone(zone().name, fields);
  const name = h("input", { name: "name", maxlength: 100, value: zone().name, onchange: rename });
  const sensitivity = slider({
    label: "Zone sensitivity",
    scale: SENSITIVITY,
    inherits: true,
    change: (value) => set({ sensitivity: value }),
  });
  const area = slider({
    label: "Smallest here",
    scale: AREA,
    inherits: true,
    change: (value) => set({ min_area: value }),
    preview: previewArea,
  });
  const ignore = h("input", { type: "checkbox", onchange: () => set({ ignore: ignore.checked }) });

  function rename() {
    const [before, after] = [zone().name, name.value.trim()];
    if (after !== before && settings.current.zones.some((other) => other.name === after)) {
      toastFailure("Not renamed.", new Error(`Another zone is named “${after}”.`));
    } else if (after) {
      editor.rename(before, after);
    }
    name.value = zone().name;
  }
  async function remove() {
    const removed = zone();
    const removal = settings.removeZone(removed.name);
    editor.leave();
    if (await removal) toast(`Deleted “${removed.name}”.`, () => settings.addZone(removed));
  }

  return {
    element: h(
      "div.stack.zone-details",
      field("Zone name", name),
      sensitivity.element,
      area.element,
      h(
        "div.row",
        h("label.check", ignore, "Ignore motion here"),
        button("Delete zone", remove, { look: "link.bad" }),
      ),
    ),
    update() {
      const camera = settings.current;
      sensitivity.set(zone().sensitivity, camera.sensitivity);
      area.set(zone().min_area, camera.min_area);
      ignore.checked = sensitivity.element.hidden = area.element.hidden = zone().ignore;
    },
  };
}

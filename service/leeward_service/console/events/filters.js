// The timeline's filters. They are kept in the address, so that a view can be bookmarked.

import { h } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { button, field, select } from "../parts/controls.js";

const KINDS = {
  "": { label: "Motion", types: ["motion.ended"] },
  scene: { label: "Scene changes", types: ["scene.changed"] },
  connection: { label: "Online and offline", types: ["camera.online", "camera.offline"] },
  all: { label: "Everything", types: ["motion.ended", "scene.changed", "camera.online", "camera.offline"] },
};

/** Calls `apply(filter, isNarrowed)` now and on each change. */
export function eventFilters(query, apply) {
  const given = (name) => query.get(name) ?? "";
  const kinds = Object.entries(KINDS).map(([key, { label }]) => [key, label]);
  const ids = new Set([...fleet.cameras.keys(), given("camera")].filter(Boolean));
  const date = (name) => h("input", { type: "date", value: given(name), max: "9999-12-31" });
  const inputs = {
    camera: select([["", "All cameras"], ...[...ids].map((id) => [id, fleet.name(id)])], given("camera")),
    zone: select([]),
    kind: select(kinds, given("kind")),
    from: date("from"),
    to: date("to"),
  };
  const { camera, zone, kind, from, to } = inputs;
  const clear = button(
    "Clear filters",
    () => {
      for (const input of Object.values(inputs)) input.value = "";
      changed();
      camera.focus();
    },
    { look: "link" },
  );

  function offerZones(chosen) {
    const names = new Set([...fleet.zoneNames(camera.value), chosen].filter(Boolean));
    const choices = [...names].map((name) => [name, name]);
    zone.replaceChildren(...select([["", "All zones"], ...choices]).options);
    zone.value = chosen;
  }
  function changed() {
    const chosen = Object.entries(inputs)
      .map(([name, { value }]) => [name, value])
      .filter(([, value]) => value);
    history.replaceState(null, "", chosen.length ? `#/events?${new URLSearchParams(chosen)}` : "#/events");
    clear.hidden = !chosen.length;
    offerZones(zone.value);
    const filter = {
      types: KINDS[kind.value].types,
      camera: camera.value,
      zone: zone.value,
      since: from.value ? new Date(`${from.value}T00:00`) : null,
      until: to.value ? new Date(`${to.value}T23:59:59.999`) : null,
    };
    apply(filter, chosen.length > 0);
  }
  offerZones(given("zone"));
  changed();
  const fields = Object.entries({ Camera: camera, Zone: zone, Show: kind, From: from, To: to });
  return h(
    "div.filters",
    { onchange: changed },
    fields.map(([label, input]) => field(label, input)),
    clear,
  );
}

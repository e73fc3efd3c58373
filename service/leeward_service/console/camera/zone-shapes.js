// The zones as they lie on the picture, lit while they have motion.

import { h, keyedList, setText, svg } from "../core/dom.js";
import { place, pointsAttribute } from "./pointing.js";

/** An SVG over the picture whose coordinates run from 0 to 1, as a zone's do. */
export function drawingSurface(...shapes) {
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, shapes);
}

/** "off", "ignored", "moving" or "watched": a zone's look, on the picture and in the list. */
export function zoneState(zone, status) {
  if (!zone.enabled) return "off";
  if (zone.ignore) return "ignored";
  return status.zones.includes(zone.name) ? "moving" : "watched";
}

export function zoneShapes(choose) {
  const layer = h("div.layer.shapes", { "aria-hidden": "true" });
  const showRows = keyedList(
    layer,
    ({ zone }) => zone.name,
    ({ zone: { name } }) => {
      const shape = svg("polygon", { onclick: () => choose(name) });
      const [hatching, label] = [h("div.hatching"), h("span.zone-name")];
      const element = h("div", hatching, drawingSurface(shape), label);
      const update = ({ zone: { polygon }, state }) => {
        element.className = state;
        shape.setAttribute("points", pointsAttribute(polygon));
        hatching.style.clipPath = `polygon(${polygon.map(([x, y]) => `${100 * x}% ${100 * y}%`)})`;
        setText(place(label, labelPlace(polygon)), name);
      };
      return { element, update };
    },
  );
  return {
    layer,
    show: (zones, status) => showRows(zones.map((zone) => ({ zone, state: zoneState(zone, status) }))),
  };
}

/** The corner nearest the picture's top left, where a label hides the least. */
function labelPlace(polygon) {
  const [x, y] = polygon.reduce((best, point) => (point[0] + point[1] < best[0] + best[1] ? point : best));
  return [Math.min(x, 0.85), Math.min(y, 0.9)];
}

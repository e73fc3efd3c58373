// Drawing a new zone, corner by corner.

import { h, setChildren, svg } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { arrowStep, place, pointAt, pointsAttribute, shifted } from "./pointing.js";
import { drawingSurface } from "./zone-shapes.js";

const SAME_CORNER_PIXELS = 12;
const KEYS = "Arrow keys aim, Space marks, Enter finishes.";

/** Gives the layer for the picture and the tools for under it. `finish` is handed the corners. */
export function zoneSketch({ ignore, finish, cancel }) {
  const corners = [];
  let cursor = [0.5, 0.5];
  let finishing = false;
  const [area, outline] = [svg("polygon"), svg("polyline")];
  const [dots, cross] = [h("div"), h("span.cross")];
  const layer = h(
    `div.layer.sketch.${ignore ? "ignored" : "watched"}`,
    { tabindex: 0, role: "application", "aria-label": `New zone. ${KEYS}` },
    drawingSurface(area, outline),
    dots,
    cross,
  );
  const undoButton = button("Undo corner", undo);
  const finishButton = button("Finish", close, { look: "primary" });

  function render() {
    for (const shape of [area, outline]) shape.setAttribute("points", pointsAttribute([...corners, cursor]));
    place(cross, cursor);
  }
  function renderCorners() {
    setChildren(
      dots,
      corners.map((corner) => place(h("span.corner"), corner)),
    );
    undoButton.disabled = !corners.length;
    finishButton.disabled = corners.length < 3;
    render();
  }
  function isAtCursor(corner) {
    const [dx, dy] = [
      (corner[0] - cursor[0]) * layer.clientWidth,
      (corner[1] - cursor[1]) * layer.clientHeight,
    ];
    return Math.hypot(dx, dy) < SAME_CORNER_PIXELS;
  }
  /** Going back to the first corner closes the shape, and so does a double click on the last. */
  function mark() {
    if (corners.length && (isAtCursor(corners[0]) || isAtCursor(corners.at(-1)))) return close();
    corners.push(cursor);
    renderCorners();
  }
  function undo() {
    corners.pop();
    cursor = corners.at(-1) ?? cursor;
    renderCorners();
    layer.focus();
  }
  async function close() {
    if (corners.length < 3 || finishing) return;
    finishing = true;
    await finish([...corners]);
    finishing = false;
  }
  function moveTo(point) {
    cursor = point;
    render();
  }

  layer.addEventListener("pointermove", (event) => moveTo(pointAt(event, layer)));
  layer.addEventListener("click", (event) => {
    moveTo(pointAt(event, layer));
    mark();
  });
  layer.addEventListener("keydown", (event) => {
    const step = arrowStep(event);
    const act = step
      ? () => moveTo(shifted([cursor], step)[0])
      : { " ": mark, Enter: close, Backspace: undo, Delete: undo, Escape: cancel }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  });
  renderCorners();

  const subject = ignore ? "what to ignore" : "what to watch";
  const help = h("p", h("strong", `Mark the corners of ${subject}. `), h("span.keys", KEYS));
  return { layer, tools: [help, h("div.actions", button("Cancel", cancel), undoButton, finishButton)] };
}

// Reshaping and moving the selected zone.

import { h, keyedList, svg } from "../core/dom.js";
import { button } from "../parts/controls.js";
import { arrowStep, drag, midpoint, place, pointAt, pointsAttribute, shifted } from "./pointing.js";
import { drawingSurface } from "./zone-shapes.js";

const KEYS = "Arrow keys move what has the focus; Delete removes a corner.";

/** `preview` is handed the polygon during a drag and null after it; `commit`, each finished change. */
export function zoneHandles({ preview, commit, done }) {
  let polygon = [];
  let chosen = null; // the index of the corner that "Remove corner" removes
  const body = svg("polygon", { tabindex: 0, role: "application", "aria-label": "Whole zone" });
  const handles = h("div");
  const layer = h("div.layer.handles", drawingSurface(body), handles);
  const removeButton = button("Remove corner", () => remove(chosen));
  const showHandles = keyedList(handles, Number, (slot) => (slot % 2 ? edge : corner)(slot >> 1));

  function show(corners) {
    polygon = corners;
    body.setAttribute("points", pointsAttribute(polygon));
    showHandles([...Array(2 * polygon.length).keys()]);
    removeButton.disabled = chosen === null || chosen >= polygon.length || polygon.length <= 3;
  }
  const focusCorner = (index) => handles.children[2 * index].focus({ preventScroll: true });

  function remove(index) {
    if (polygon.length <= 3) return;
    commit(polygon.toSpliced(index, 1));
    focusCorner(index % polygon.length);
  }
  /** `reshape` takes the pointer's place and gives the polygon. A press that never moves gives `unmoved`. */
  async function follow(down, reshape, unmoved) {
    if (down.button) return;
    let result = unmoved;
    const completed = await drag(down, layer, (point) => preview((result = reshape(point))));
    if (completed && result) commit(result);
    preview(null);
  }
  function onArrows(element, reshape) {
    element.addEventListener("keydown", (event) => {
      const step = arrowStep(event);
      if (!step) return;
      event.preventDefault();
      commit(reshape(step));
    });
  }

  function corner(index) {
    const element = h("button.corner", {
      "aria-label": `Corner ${index + 1}`,
      onpointerdown: (down) => {
        focusCorner(index);
        follow(down, (point) => polygon.with(index, point));
      },
      onkeydown: ({ key }) => ["Delete", "Backspace"].includes(key) && remove(index),
      onfocus: () => {
        chosen = index;
        show(polygon);
      },
    });
    onArrows(element, (step) => polygon.with(index, shifted([polygon[index]], step)[0]));
    return {
      element,
      update: () => place(element, polygon[index]).classList.toggle("chosen", chosen === index),
    };
  }

  function edge(index) {
    const middle = () => midpoint(polygon[index], polygon[(index + 1) % polygon.length]);
    const element = h("button.corner.between", {
      "aria-label": `Add a corner after corner ${index + 1}`,
      onpointerdown: (down) => {
        const start = polygon;
        const withCorner = (point) => start.toSpliced(index + 1, 0, point);
        follow(down, withCorner, withCorner(middle()));
      },
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        commit(polygon.toSpliced(index + 1, 0, middle()));
        focusCorner(index + 1);
      },
    });
    return { element, update: () => place(element, middle()) };
  }

  body.addEventListener("pointerdown", (down) => {
    const [start, [x, y]] = [polygon, pointAt(down, layer)];
    follow(down, (point) => shifted(start, [point[0] - x, point[1] - y]));
  });
  onArrows(body, (step) => shifted(polygon, step));
  layer.addEventListener("keydown", ({ key }) => key === "Escape" && done());

  const help = h(
    "p",
    h("strong", "Drag the zone or its corners; a small dot adds one. "),
    h("span.keys", KEYS),
  );
  return {
    layer,
    tools: [help, h("div.actions", removeButton, button("Done", done, { look: "primary" }))],
    show,
  };
}

// Places on the picture, as [x, y] from 0 to 1, and how pointers and arrow keys choose them.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [SMALL_STEP, LARGE_STEP] = [0.01, 0.1];
const SNAP = 0.015; // a pointer this near the picture's edge means the edge
const DRAG_PIXELS = 3; // less is a click with an unsteady hand

const tidy = (value) => Number(Math.min(1, Math.max(0, value)).toFixed(4));
const snap = (value) => (value < SNAP ? 0 : value > 1 - SNAP ? 1 : value);

export function pointAt(event, surface) {
  const { left, top, width, height } = surface.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height].map(snap).map(tidy);
}

/** The step that an arrow key asks for; undefined for any other key. */
export function arrowStep(event) {
  return ARROWS[event.key]?.map((unit) => unit * (event.shiftKey ? LARGE_STEP : SMALL_STEP));
}

/** The points moved together by `step`, or as far as they can go inside the picture. */
export function shifted(points, step) {
  const allowed = step.map((distance, axis) => {
    const values = points.map((point) => point[axis]);
    return Math.min(1 - Math.max(...values), Math.max(-Math.min(...values), distance));
  });
  return points.map((point) => point.map((value, axis) => tidy(value + allowed[axis])));
}

export const midpoint = (a, b) => [tidy((a[0] + b[0]) / 2), tidy((a[1] + b[1]) / 2)];
export const pointsAttribute = (points) => points.join(" ");

export function place(element, [x, y]) {
  element.style.left = `${100 * x}%`;
  element.style.top = `${100 * y}%`;
  return element;
}

/** Follows the pointer that went `down`. Resolves to false if the browser took the gesture over. */
export function drag(down, surface, move) {
  const gesture = new AbortController();
  const listen = (name, listener) =>
    addEventListener(name, (event) => event.pointerId === down.pointerId && listener(event), {
      signal: gesture.signal,
    });
  let moving = false;
  listen("pointermove", (event) => {
    moving ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
    if (moving) move(pointAt(event, surface));
  });
  return new Promise((resolve) => {
    listen("pointerup", () => resolve(true));
    listen("pointercancel", () => resolve(false));
  }).finally(() => gesture.abort());
}

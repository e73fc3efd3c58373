import { h } from "../core/dom.js";
import { day, timeOfDay } from "../core/wording.js";

/** When what a message tells of began. */
export const startOf = ({ time, duration }) => new Date(Date.parse(time) - 1000 * (duration ?? 0));

export function timeElement(date) {
  return h("time", { datetime: date.toISOString(), title: day(date) }, timeOfDay(date));
}

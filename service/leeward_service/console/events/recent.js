// A camera's latest events, for its own page.

import { h, keyedList, setText } from "../core/dom.js";
import { day } from "../core/wording.js";
import { messageCard } from "./cards.js";
import { Feed } from "./feed.js";
import { startOf } from "./time.js";

const SHOWN = 4;

export function recentEvents(camera, signal) {
  const feed = new Feed({ types: ["motion.ended"], camera }, SHOWN, signal);
  const grid = h("div.events");
  const note = h("p.quiet", "Loading…");
  const showCards = keyedList(
    grid,
    ({ id }) => id,
    (message) => messageCard(message, feed, day(startOf(message))),
  );
  feed.on("change", () => {
    showCards(feed.messages);
    setText(
      note,
      feed.messages.length ? "" : "No motion yet. An event appears here, with its clip, when it ends.",
    );
  });
  feed.loadNewest().catch((error) => setText(note, error.message));
  const head = h(
    "div.row",
    h("h2", "Latest events"),
    h("a", { href: `#/events?camera=${camera}` }, "See all"),
  );
  return h("section.recent", { "aria-label": "Latest events" }, head, grid, note);
}

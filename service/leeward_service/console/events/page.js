// The timeline: what is happening now, then what happened, day by day.

import { h, keyedList, setChildren } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { day } from "../core/wording.js";
import { button } from "../parts/controls.js";
import { pageHead } from "../parts/layout.js";
import { emptyState, failure, loading } from "../parts/states.js";
import { toastFailure } from "../parts/toast.js";
import { messageCard, openEventCard } from "./cards.js";
import { Feed } from "./feed.js";
import { eventFilters } from "./filters.js";
import { startOf } from "./time.js";

const PAGE_SIZE = 48;

export function eventsPage({ query, signal }) {
  const results = h("div");
  let search = new AbortController();

  async function apply(filter, isNarrowed) {
    search.abort();
    search = new AbortController();
    const until = AbortSignal.any([signal, search.signal]);
    const feed = new Feed(filter, PAGE_SIZE, until);
    setChildren(results, loading());
    const content = await feed.loadNewest().then(
      () => timeline(feed, isNarrowed, until),
      (error) => failure(error, () => apply(filter, isNarrowed), until),
    );
    if (!until.aborted) setChildren(results, content);
  }
  const unfold = () => (fold.ariaExpanded = fold.ariaExpanded !== "true");
  const fold = h(
    "button.button.fold",
    { "aria-expanded": String(query.size > 0), onclick: unfold },
    "Filters",
  );
  return h("div", pageHead({ title: "Events" }, fold), eventFilters(query, apply), results);
}

function timeline(feed, isNarrowed, signal) {
  const grid = h("div.events");
  const showEntries = keyedList(
    grid,
    ({ key }) => key,
    ({ create }) => create(),
  );
  const loadOlder = () =>
    feed.loadOlder().catch((error) => toastFailure("Older events were not loaded.", error));
  const more = h("div.more", button("Show older events", loadOlder));
  const none = isNarrowed
    ? emptyState(
        "search",
        "No event matches",
        "Widen the filters, or wait: new events appear as they happen.",
      )
    : emptyState(
        "clock",
        "No motion yet",
        "Each event appears here as it happens, with a snapshot and a clip.",
      );

  function update() {
    const entries = underDays([...openEvents(feed, signal), ...pastEvents(feed)]);
    showEntries(entries);
    none.hidden = entries.length > 0;
    more.hidden = !feed.hasOlder;
  }
  update();
  feed.on("change", update);
  fleet.on("change", update, signal);
  return [grid, none, more];
}

const heading = (text) => ({ key: `heading ${text}`, create: () => ({ element: h("h2", text) }) });

/** They lead today's cards, so that one ending takes its place and little else moves. */
function openEvents(feed, signal) {
  const ended = new Set(feed.messages.map((message) => message.event_id));
  const cameras = [...fleet.cameras.keys()].filter((camera) => {
    const { event_id: id, zones } = fleet.status(camera);
    return id && !ended.has(id) && feed.matches({ type: "motion.ended", camera, zones, time: Date.now() });
  });
  return cameras.map((camera) => ({
    key: `open ${camera}`,
    date: new Date(),
    create: () => openEventCard(camera, signal),
  }));
}

function pastEvents(feed) {
  return feed.messages.map((message) => ({
    key: message.id,
    date: startOf(message),
    create: () => messageCard(message, feed),
  }));
}

function underDays(entries) {
  const days = Map.groupBy(
    entries.toSorted((a, b) => b.date - a.date),
    ({ date }) => day(date),
  );
  return [...days].flatMap(([name, ofThatDay]) => [heading(name), ...ofThatDay]);
}

// The messages that match a filter, newest first: pages of history, and new ones as they come.

import { api } from "../core/api.js";
import { Emitter } from "../core/emitter.js";
import { live } from "../core/live.js";

/** Stream ids such as 1798905867000-12 order by their two numbers. */
const newestFirst = (a, b) => b.id.localeCompare(a.id, "en", { numeric: true });

/** `filter` is {types, camera, zone, since, until}, the last two as Dates. Emits "change". */
export class Feed extends Emitter {
  messages = [];
  hasOlder = false;
  #filter;
  #pageSize;
  #room; // new messages push out the oldest beyond this many, so a tab left open stays small

  constructor(filter, pageSize, signal) {
    super();
    this.#filter = filter;
    this.#pageSize = this.#room = pageSize;
    live.on("message", (message) => this.matches(message) && this.#add([message]), signal);
    live.on("up", () => this.loadNewest().catch(() => {}), signal); // the outage banner gives the reason
  }

  matches({ type, camera, zones, time }) {
    const filter = this.#filter;
    return (
      filter.types.includes(type) &&
      (!filter.camera || camera === filter.camera) &&
      (!filter.zone || Boolean(zones?.includes(filter.zone))) &&
      (!filter.since || new Date(time) >= filter.since) &&
      (!filter.until || new Date(time) <= filter.until)
    );
  }

  /** Also catches up after an outage. If more than a page was missed it starts afresh, leaving no gap. */
  async loadNewest() {
    const known = new Set(this.messages.map(({ id }) => id));
    const { items, next } = await this.#page();
    if (!known.has(items.at(-1)?.id)) {
      this.messages = this.messages.filter(({ id }) => !known.has(id));
      this.hasOlder = Boolean(next);
    }
    this.#add(items);
  }

  async loadOlder() {
    this.#room += this.#pageSize;
    const { items, next } = await this.#page(this.messages.at(-1).id);
    this.hasOlder = Boolean(next);
    this.#add(items);
  }

  #page(cursor) {
    const { types, camera, zone, since, until } = this.#filter;
    const single = { camera, zone, since: since?.toISOString(), until: until?.toISOString(), cursor };
    const query = new URLSearchParams([
      ...types.map((type) => ["type", type]),
      ...Object.entries(single).filter(([, value]) => value),
      ["limit", this.#pageSize],
    ]);
    return api.get(`/events?${query}`);
  }

  #add(messages) {
    const byId = new Map([...this.messages, ...messages].map((message) => [message.id, message]));
    this.messages = [...byId.values()].sort(newestFirst).slice(0, this.#room);
    this.hasOlder ||= byId.size > this.#room;
    this.emit("change");
  }
}

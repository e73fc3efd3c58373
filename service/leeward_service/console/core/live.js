// The tab's one WebSocket: pictures of what is watched, statuses and new messages.

import { Emitter } from "./emitter.js";

const SILENCE_MS = 8000; // statuses come every second, so this much silence means a dead link
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;
const NEWLINE = 10;

/** Emits "statuses", "message", "up" when statuses begin to flow, and "down" for each failed attempt. */
class Live extends Emitter {
  up = false;
  #socket;
  #viewers = new Map(); // "camera:kind" to the functions that take its JPEGs
  #retryMs = FIRST_RETRY_MS;
  #watchdog;
  #announcement;

  constructor() {
    super();
    document.addEventListener("visibilitychange", () => this.#announce());
  }

  connect() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/v1/live`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#announce();
    socket.onclose = () => this.#retry();
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? this.#takeText(JSON.parse(data)) : this.#takePicture(new Uint8Array(data));
    this.#socket = socket;
    this.#expectStatuses();
  }

  close() {
    clearTimeout(this.#watchdog);
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.up = false;
  }

  /** Passes each JPEG to `viewer` until the returned function is called. */
  watch(camera, kind, viewer) {
    const key = `${camera}:${kind}`;
    const viewers = this.#viewers.get(key) ?? new Set();
    this.#viewers.set(key, viewers.add(viewer));
    this.#announce();
    return () => {
      viewers.delete(viewer);
      if (!viewers.size) this.#viewers.delete(key);
      this.#announce();
    };
  }

  /** Tells the server what is watched, once for a burst of changes. A hidden tab watches nothing. */
  #announce() {
    clearTimeout(this.#announcement);
    this.#announcement = setTimeout(() => {
      if (this.#socket.readyState !== WebSocket.OPEN) return;
      const keys = document.hidden ? [] : [...this.#viewers.keys()];
      const watch = keys.map((key) => key.split(":")).map(([camera, kind]) => ({ camera, kind }));
      this.#socket.send(JSON.stringify({ watch }));
    }, 20);
  }

  #takeText({ statuses, message, error }) {
    if (error) this.#retry();
    if (message) this.emit("message", message);
    if (!statuses) return;
    const recovered = !this.up;
    this.up = true;
    this.#retryMs = FIRST_RETRY_MS;
    this.#expectStatuses();
    this.emit("statuses", statuses);
    if (recovered) this.emit("up");
  }

  #takePicture(bytes) {
    const end = bytes.indexOf(NEWLINE);
    const viewers = this.#viewers.get(new TextDecoder().decode(bytes.subarray(0, end))) ?? [];
    for (const viewer of viewers) viewer(new Blob([bytes.subarray(end + 1)], { type: "image/jpeg" }));
  }

  #expectStatuses() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#retry(), SILENCE_MS);
  }

  #retry() {
    this.close();
    this.#watchdog = setTimeout(() => this.connect(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.emit("down");
  }
}

export const live = new Live();

// What every page needs to know: the user's role, the cameras and how they are doing.

import { api } from "./api.js";
import { Emitter } from "./emitter.js";
import { live } from "./live.js";

const UNKNOWN = { state: "unknown", motion: false, zones: [] };
const PENDING = { ...UNKNOWN, state: "pending" };
const byName = new Intl.Collator(undefined, { numeric: true });

/** Emits "cameras" when their settings may have changed, and "change" then and for new statuses. */
class Fleet extends Emitter {
  role = null;
  cameras = new Map();
  #statuses = new Map();
  #outage = false;
  #asked = 0; // answers are numbered, so that a slow one cannot replace a later one
  #answered = 0;
  #refreshing = false;

  constructor() {
    super();
    live.on("statuses", (statuses) => {
      this.#outage = false;
      this.#statuses = new Map(Object.entries(statuses));
      const ids = Object.keys(statuses);
      if (ids.length !== this.cameras.size || ids.some((id) => !this.cameras.has(id))) this.#refresh();
      this.emit("change");
    });
    live.on("down", () => {
      this.#outage = true;
      this.emit("change");
    });
    live.on("up", () => this.#refresh());
    addEventListener("focus", () => this.#refresh());
  }

  get canEdit() {
    return this.role === "admin";
  }

  async load() {
    const turn = ++this.#asked;
    const [{ role }, cameras, statuses] = await Promise.all([
      this.role ? this : api.get("/session"),
      api.get("/cameras"),
      live.up ? null : api.get("/status"),
    ]);
    if (turn < this.#answered) return;
    this.#answered = turn;
    this.role = role;
    if (statuses) this.#statuses = new Map(Object.entries(statuses));
    this.#keep(cameras);
  }

  /** Takes in a camera that this tab has just saved. */
  put(camera) {
    this.#answered = ++this.#asked;
    this.#keep([...this.cameras.set(camera.id, camera).values()]);
  }

  /** During an outage nothing is known, and no old state is passed off as the present one. */
  status(id) {
    return this.#outage ? UNKNOWN : { ...PENDING, ...this.#statuses.get(id) };
  }

  name(id) {
    return this.cameras.get(id)?.name ?? id;
  }

  /** The names that events can carry, of one camera or of all. */
  zoneNames(id) {
    const cameras = [...this.cameras.values()].filter((camera) => !id || camera.id === id);
    const zones = cameras.flatMap((camera) => camera.zones).filter((zone) => !zone.ignore);
    return [...new Set(zones.map((zone) => zone.name))].sort(byName.compare);
  }

  #keep(cameras) {
    cameras.sort((a, b) => byName.compare(a.name ?? a.id, b.name ?? b.id));
    this.cameras = new Map(cameras.map((camera) => [camera.id, camera]));
    this.emit("cameras");
    this.emit("change");
  }

  async #refresh() {
    if (this.#refreshing || !this.role) return;
    this.#refreshing = true;
    await this.load().catch(() => {}); // the outage banner gives the reason
    this.#refreshing = false;
  }
}

export const fleet = new Fleet();

// One camera's settings as the user sees them: edits show at once, and are saved in order.

import { api } from "../core/api.js";
import { Emitter } from "../core/emitter.js";
import { fleet } from "../core/fleet.js";

/** Emits "change", "saved" and "refused". */
export class Settings extends Emitter {
  #saved;
  #unsaved = [];

  constructor(id, signal) {
    super();
    this.#saved = fleet.cameras.get(id);
    fleet.on(
      "cameras",
      () => {
        if (!this.#unsaved.length) this.#saved = fleet.cameras.get(id) ?? this.#saved;
        this.emit("change");
      },
      signal,
    );
  }

  get current() {
    return { ...this.#saved, ...changes(this.#saved, this.#unsaved) };
  }

  /** `edit` takes the camera and gives the fields to change. Resolves to whether they were saved. */
  change(edit) {
    return new Promise((resolve) => {
      if (this.#unsaved.push({ edit, resolve }) === 1) this.#save();
      this.emit("change");
    });
  }

  set(fields) {
    return this.change(() => fields);
  }

  addZone(zone) {
    return this.change(({ zones }) => ({ zones: [...zones, zone] }));
  }

  setZone(name, fields) {
    const edited = (zone) => (zone.name === name ? { ...zone, ...fields } : zone);
    return this.change(({ zones }) => ({ zones: zones.map(edited) }));
  }

  removeZone(name) {
    return this.change(({ zones }) => ({ zones: zones.filter((zone) => zone.name !== name) }));
  }

  /** Edits are applied to the camera as it is stored now, which keeps what another tab changed. */
  async #save() {
    const batch = [...this.#unsaved];
    const path = `/cameras/${this.#saved.id}`;
    let camera, refusal;
    try {
      camera = this.#saved = await api.patch(path, changes(await api.get(path), batch));
    } catch (error) {
      refusal = error;
    }
    this.#unsaved.splice(0, batch.length);
    if (this.#unsaved.length) this.#save();
    if (camera) fleet.put(camera);
    else this.emit("change");
    this.emit(camera ? "saved" : "refused", refusal);
    for (const { resolve } of batch) resolve(Boolean(camera));
  }
}

function changes(camera, edits) {
  return edits.reduce((fields, { edit }) => ({ ...fields, ...edit({ ...camera, ...fields }) }), {});
}

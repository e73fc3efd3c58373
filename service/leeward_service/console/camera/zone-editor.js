// What the user is doing with zones: looking, drawing a new one or reshaping the selected one.

import { h, setChildren } from "../core/dom.js";
import { Emitter } from "../core/emitter.js";
import { fleet } from "../core/fleet.js";
import { unusedName } from "../core/names.js";
import { zoneHandles } from "./zone-handles.js";
import { zoneShapes } from "./zone-shapes.js";
import { zoneSketch } from "./zone-sketch.js";

/** `layers` lies on the picture and `toolbar` under it. Emits "change", "drawn" and "done". */
export class ZoneEditor extends Emitter {
  selected = null;
  toolbar = h("div.zone-tools");
  #shapes = zoneShapes((name) => fleet.canEdit && this.select(name));
  #toolLayer = h("div");
  layers = h("div.zones", { "data-editable": fleet.canEdit }, this.#shapes.layer, this.#toolLayer);
  #settings;
  #tool = null;
  #dragged = null;

  constructor(settings, signal) {
    super();
    this.#settings = settings;
    settings.on("change", () => this.#render());
    fleet.on("change", () => this.#render(), signal);
    this.#render();
  }

  select(name) {
    this.selected = name;
    const handles = () =>
      zoneHandles({
        preview: (polygon) => {
          this.#dragged = polygon;
          this.#render();
        },
        commit: (polygon) => this.#settings.setZone(this.selected, { polygon }),
        done: () => this.leave(),
      });
    this.#use(name === null ? null : handles());
  }

  /** A shape that is refused stays on the picture, to be put right. */
  draw(ignore) {
    const finish = async (polygon) => {
      const taken = this.#settings.current.zones.map((zone) => zone.name);
      const name = unusedName(ignore ? "Ignored" : "Zone", taken);
      if (!(await this.#settings.addZone({ name, polygon, ignore, enabled: true }))) return;
      this.select(name);
      this.emit("drawn");
    };
    this.selected = null;
    this.#use(zoneSketch({ ignore, finish, cancel: () => this.leave() }));
    this.#tool.layer.focus();
  }

  rename(before, after) {
    if (this.selected === before) this.selected = after;
    this.#settings.setZone(before, { name: after });
  }

  leave() {
    const name = this.selected;
    this.select(null);
    this.emit("done", name);
  }

  #use(tool) {
    this.#tool = tool;
    setChildren(this.#toolLayer, tool?.layer);
    setChildren(this.toolbar, tool?.tools);
    this.#render();
  }

  #render() {
    const { id, zones } = this.#settings.current;
    const shown = zones.map((zone) =>
      zone.name === this.selected && this.#dragged ? { ...zone, polygon: this.#dragged } : zone,
    );
    const selected = shown.find((zone) => zone.name === this.selected);
    if (this.selected !== null && !selected) return this.select(null);
    this.#shapes.show(shown, fleet.status(id));
    if (selected) this.#tool.show(selected.polygon);
    this.emit("change");
  }
}

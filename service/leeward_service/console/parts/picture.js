// A camera's live picture. It is fetched only while on screen, and says so when it is not live.

import { h, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { live } from "../core/live.js";
import { timeOfDay } from "../core/wording.js";
import { segmented } from "./controls.js";
import { noticeFor } from "./status.js";

const KINDS = [
  ["picture", "Picture"],
  ["overlay", "Overlay"],
  ["mask", "Mask"],
];
const STALE_SECONDS = 4;
const STALE_FRAMES = 3; // for a camera so slow that this takes longer

/** The control that chooses what pictures show. The choice is remembered for all of them. */
export function kindChooser(changed) {
  return segmented("View", KINDS, chosenKind(), (kind) => changed((localStorage.leewardKind = kind)));
}

export const chosenKind = () => localStorage.leewardKind ?? "overlay";

export class LivePicture {
  #canvas = h("canvas", { width: 16, height: 9, role: "img" });
  #notice = h("p");
  element = h("div.picture", this.#canvas, this.#notice);
  #camera;
  #kind;
  #unwatch = null;
  #watchedSince = 0;
  #drawnAt = null;
  #waiting = null;
  #decoding = false;
  #ended = new AbortController();

  constructor(camera, kind, signal) {
    this.#camera = camera;
    this.#kind = kind;
    this.#canvas.ariaLabel = `Live view of ${fleet.name(camera)}`;
    const until = AbortSignal.any([signal, this.#ended.signal]);
    const observer = new IntersectionObserver((entries) => this.#watch(entries.at(-1).isIntersecting));
    if (until.aborted) return;
    observer.observe(this.element);
    until.addEventListener("abort", () => {
      observer.disconnect();
      this.#watch(false);
    });
    fleet.on("change", () => this.#unwatch && this.#judge(), until);
    this.#judge();
  }

  show(kind) {
    this.#kind = kind;
    if (this.#unwatch) this.#watch(true);
  }

  dispose() {
    this.#ended.abort();
  }

  #watch(visible) {
    this.#unwatch?.();
    this.#unwatch = visible ? live.watch(this.#camera, this.#kind, (jpeg) => this.#draw(jpeg)) : null;
    this.#watchedSince = Date.now();
    if (visible) this.#judge();
  }

  /** Decodes one picture at a time, and skips to the newest if more came meanwhile. */
  async #draw(jpeg) {
    this.#waiting = jpeg;
    if (this.#decoding) return;
    this.#decoding = true;
    try {
      while (this.#waiting) {
        const decoding = createImageBitmap(this.#waiting);
        this.#waiting = null;
        const bitmap = await decoding;
        const { width, height } = bitmap;
        if (this.#canvas.width !== width || this.#canvas.height !== height) {
          Object.assign(this.#canvas, { width, height });
        }
        this.#canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
        this.#drawnAt = Date.now();
        if (this.element.dataset.state !== "live") this.#judge();
      }
    } finally {
      this.#decoding = false;
    }
  }

  #judge() {
    const status = fleet.status(this.#camera);
    const fps = status.fps || fleet.cameras.get(this.#camera)?.fps || Infinity;
    const patience = Math.max(STALE_SECONDS, STALE_FRAMES / fps);
    const silent = Date.now() - Math.max(this.#drawnAt, this.#watchedSince) > 1000 * patience;
    let notice = noticeFor(status);
    if (!this.#drawnAt) notice ??= "Waiting for a picture…";
    else if (silent || status.state === "unknown")
      notice ??= `Not live. Last picture at ${timeOfDay(this.#drawnAt)}.`;
    this.element.dataset.state = notice ? "stale" : "live";
    setText(this.#notice, notice ?? "");
  }
}

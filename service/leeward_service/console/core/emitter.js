export class Emitter extends EventTarget {
  /** Calls `listener(detail)` for each event of this name, until `signal` aborts. */
  on(name, listener, signal) {
    this.addEventListener(name, (event) => listener(event.detail), { signal });
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

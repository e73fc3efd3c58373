// What stands in for content that is loading, absent or out of reach.

import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export function loading() {
  return h("div.loading", { role: "progressbar", "aria-label": "Loading" }, h("span.spinner"));
}

export function emptyState(symbol, title, text, ...actions) {
  return h(
    "div.empty",
    h("span.emblem", icon(symbol)),
    h("h2", title),
    h("p", text),
    h("div.actions", actions),
  );
}

const toWall = () => h("a.button", { href: "#/" }, "Go to cameras");

export function notFound(title) {
  return emptyState("search", title, "It may have been deleted, or the address mistyped.", toWall());
}

export function viewOnly() {
  return emptyState("eye", "View only", "This page needs the token that can change settings.", toWall());
}

/** Calls `retry` when the user asks, or by itself when the service is back. */
export function failure(error, retry, signal) {
  if (!(error instanceof ApiError) && !signal.aborted) reportError(error);
  const element = emptyState("alert", "This could not be loaded", error.message, button("Try again", retry));
  element.dataset.tone = "bad";
  live.on("up", () => element.isConnected && retry(), signal);
  return element;
}

// What surrounds every page: the sections, the theme, signing out, and the banner for an outage.

import { api, session } from "../core/api.js";
import { h, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { live } from "../core/live.js";
import { icon } from "./icons.js";
import { modal } from "./modal.js";

const SECTIONS = [
  { name: "Cameras", href: "#/", symbol: "camera" },
  { name: "Events", href: "#/events", symbol: "clock" },
  { name: "Workers", href: "#/workers", symbol: "server" },
  { name: "Webhooks", href: "#/webhooks", symbol: "send", edits: true },
];
const nav = document.getElementById("sections");
const root = document.documentElement;

export function markSection(name) {
  for (const link of nav.children) link.ariaCurrent = link.textContent === name ? "page" : null;
}

/** Only a choice that differs from the system's is remembered. */
function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  root.style.colorScheme = localStorage.leewardTheme = next === system ? "" : next;
}

export function showRail() {
  root.style.colorScheme = localStorage.leewardTheme ?? "";
  const links = SECTIONS.map(({ name, href, symbol, edits }) =>
    h("a", { href, hidden: edits }, icon(symbol), name),
  );
  const item = (selector, attributes, symbol, label) =>
    h(selector, { title: label, ...attributes }, icon(symbol), h("span", label));
  const role = item("p.role", { hidden: true }, "eye", "View only");
  setChildren(nav, links);
  setChildren(
    document.getElementById("account"),
    role,
    item("a", { href: "/docs", target: "_blank" }, "book", "API reference"),
    item("button", { onclick: switchTheme }, "theme", "Switch theme"),
    h("form", { method: "post", action: "/sign-out" }, item("button", {}, "leave", "Sign out")),
  );
  fleet.on("cameras", () => {
    role.hidden = fleet.canEdit;
    SECTIONS.forEach(({ edits }, index) => (links[index].hidden = Boolean(edits) && !fleet.canEdit));
  });
}

export function showOutages() {
  const banner = document.getElementById("outage");
  const reason = h("strong");
  setChildren(banner, icon("alert"), h("span", reason, " Reconnecting…"));
  live.on("up", () => (banner.hidden = true));
  live.on("down", async () => {
    // A WebSocket gives no reason for failing, so ask by HTTP.
    const error = await api.get("/status").then(
      () => null,
      (refusal) => refusal,
    );
    setText(reason, error?.message ?? "The live connection was lost.");
    banner.hidden = live.up || error?.status === 401;
  });
  session.addEventListener("lost", askToSignIn, { once: true });
}

function askToSignIn() {
  live.close();
  const dialog = modal(
    "You are signed out",
    h("p", "Your session has ended, or the access token was changed."),
    h("div.actions", h("a.button.primary", { href: "/sign-in" }, "Sign in again")),
  );
  dialog.addEventListener("close", () => location.assign("/sign-in"));
}

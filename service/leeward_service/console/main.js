// Starts the console and shows the page that the address names.

import { cameraPage } from "./camera/page.js";
import { fleet } from "./core/fleet.js";
import { live } from "./core/live.js";
import { eventsPage } from "./events/page.js";
import { addCameraPage, connectionPage } from "./pages/connection.js";
import { wallPage } from "./pages/wall.js";
import { webhooksPage } from "./pages/webhooks.js";
import { workersPage } from "./pages/workers.js";
import { markSection, showOutages, showRail } from "./parts/shell.js";
import { failure, loading, notFound, viewOnly } from "./parts/states.js";

// A page takes {id, query, signal} and gives its element. `signal` aborts when the user leaves.
const ROUTES = [
  { path: /^\/$/, section: "Cameras", page: wallPage },
  { path: /^\/add$/, section: "Cameras", page: addCameraPage, edits: true },
  { path: /^\/cameras\/([\w-]+)$/, section: "Cameras", page: cameraPage },
  { path: /^\/cameras\/([\w-]+)\/connection$/, section: "Cameras", page: connectionPage, edits: true },
  { path: /^\/events$/, section: "Events", page: eventsPage },
  { path: /^\/workers$/, section: "Workers", page: workersPage },
  { path: /^\/webhooks$/, section: "Webhooks", page: webhooksPage, edits: true },
];

const SPINNER_AFTER_MS = 150; // until then the old page stays, which spares a flash

const main = document.getElementById("page");
let visit = new AbortController();

async function build(signal) {
  const [path, search] = (location.hash.slice(1) || "/").split("?");
  const route = ROUTES.find((candidate) => candidate.path.test(path));
  markSection(route?.section);
  await fleet.load();
  signal.throwIfAborted();
  if (!route) return notFound("There is no such page");
  if (route.edits && !fleet.canEdit) return viewOnly();
  return route.page({ id: route.path.exec(path)[1], query: new URLSearchParams(search), signal });
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  main.inert = true;
  const slow = setTimeout(() => signal.aborted || main.replaceChildren(loading()), SPINNER_AFTER_MS);
  let page;
  try {
    page = await build(signal);
  } catch (error) {
    page = failure(error, show, signal);
  }
  clearTimeout(slow);
  if (signal.aborted) return;
  main.inert = false;
  main.replaceChildren(page);
  document.title = `${page.querySelector("h1, h2").textContent} · Leeward`;
  scrollTo(0, 0);
  (page.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

showRail();
showOutages();
addEventListener("hashchange", show);
live.connect();
show();

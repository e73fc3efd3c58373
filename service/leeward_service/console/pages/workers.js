// The worker processes, their load and the cameras that each runs.

import { api } from "../core/api.js";
import { h, keyedList, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { startPolling } from "../core/polling.js";
import { count } from "../core/wording.js";
import { card, pageHead } from "../parts/layout.js";
import { emptyState } from "../parts/states.js";
import { noticeFor, statusBadge } from "../parts/status.js";

const NEARLY_FULL = 0.85;

export async function workersPage({ signal }) {
  const summary = h("span");
  const grid = h("div.cards");
  const showWorkers = keyedList(grid, (worker) => worker.id, workerCard);
  const waiting = cameraList(noticeFor);
  const waitingCard = card("Waiting for a worker", waiting.element);
  const none = emptyState("server", "No worker is running", [
    "Cameras wait until there is one. Start it with ",
    h("code", "leeward worker"),
    " and the same Redis URL.",
  ]);

  async function refresh() {
    const workers = await api.get("/workers");
    workers.sort((a, b) => a.node.localeCompare(b.node) || a.id.localeCompare(b.id));
    const total = (key) => workers.reduce((sum, worker) => sum + worker[key], 0);
    const nodes = new Set(workers.map((worker) => worker.node)).size;
    const load = `${cores(total("load"), total("capacity"))} in use`;
    setText(
      summary,
      workers.length ? `${count(workers.length, "worker")} on ${count(nodes, "node")} · ${load}` : "",
    );
    showWorkers(workers);
    none.hidden = workers.length > 0;
    waitingCard.hidden = !waiting.show((status) => status.state === "pending");
  }
  await startPolling(refresh, grid, signal);
  return h("div", pageHead({ title: "Workers", note: summary }), h("div.stack", none, waitingCard, grid));
}

const cores = (load, capacity) => `${load.toFixed(2)} of ${capacity.toFixed(2)} cores`;

function workerCard({ id, node, pid }) {
  const [badge, cpu, slots] = [h("span.badge"), gauge("CPU"), gauge("Cameras")];
  const cameras = cameraList((status) => (status.fps ? `${status.fps.toFixed(1)} fps` : ""));
  const head = h("div", h("div.row", h("h2", node), badge), h("p.hint", `${id} · process ${pid}`));
  return {
    element: h(
      "section.card.stack",
      { "aria-label": `Worker ${id}` },
      head,
      cpu.element,
      slots.element,
      cameras.element,
    ),
    update(worker) {
      setText(badge, worker.leaving ? "Handing over" : "Running");
      badge.dataset.tone = worker.leaving ? "busy" : "good";
      cpu.set(worker.load / worker.capacity, cores(worker.load, worker.capacity));
      slots.set(worker.cameras / worker.max_cameras, `${worker.cameras} of ${worker.max_cameras}`);
      cameras.show((status) => status.worker === id);
    },
  };
}

function gauge(label) {
  const [text, bar] = [h("span.value"), h("div.gauge", { role: "meter", "aria-label": label })];
  return {
    element: h("div.field", h("div.row", h("span", label), text), bar),
    set(share, words) {
      setText(text, (bar.ariaValueText = words));
      bar.ariaValueNow = Math.round(100 * Math.min(1, share));
      bar.style.setProperty("--filled", `${bar.ariaValueNow}%`);
      bar.classList.toggle("full", share >= NEARLY_FULL);
    },
  };
}

/** `show(test)` lists the cameras whose status passes, and says how many they are. */
function cameraList(describe) {
  const element = h("ul.rows");
  const showRows = keyedList(element, String, (id) => {
    const [link, note, badge] = [h("a", { href: `#/cameras/${id}` }), h("span.value"), statusBadge()];
    const update = () => {
      setText(link, fleet.name(id));
      setText(note, describe(fleet.status(id)));
      badge.set(fleet.status(id));
    };
    return { element: h("li", link, note, badge.element), update };
  });
  return {
    element,
    show(test) {
      const ids = [...fleet.cameras.keys()].filter((id) => test(fleet.status(id)));
      showRows(ids);
      return ids.length;
    },
  };
}

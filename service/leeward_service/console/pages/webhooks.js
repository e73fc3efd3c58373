// The webhooks, and how delivery to each is going.

import { api, sentence } from "../core/api.js";
import { h, keyedList, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { startPolling } from "../core/polling.js";
import { count, moment } from "../core/wording.js";
import { button, iconButton, toggle } from "../parts/controls.js";
import { facts, pageHead, verdict } from "../parts/layout.js";
import { confirmed } from "../parts/modal.js";
import { emptyState } from "../parts/states.js";
import { toastFailure } from "../parts/toast.js";
import { MESSAGE_TYPES, editWebhook } from "./webhook-form.js";

const STATES = { ok: ["Active", "good"], retrying: ["Retrying", "bad"], disabled: ["Off", "idle"] };

export async function webhooksPage({ signal }) {
  const grid = h("div.cards");
  const showCards = keyedList(
    grid,
    ({ id }) => id,
    ({ id }) => webhookCard(id, refresh),
  );
  const addButton = () =>
    button("Add webhook", () => editWebhook(null, refresh), { look: "primary", symbol: "plus" });
  const head = pageHead({ title: "Webhooks" }, addButton());
  const none = emptyState(
    "send",
    "No webhooks yet",
    "Leeward can POST each event, signed, to any address: to switch a light, or to send a notification.",
    addButton(),
  );

  async function refresh() {
    const webhooks = await api.get("/webhooks");
    showCards(webhooks);
    none.hidden = webhooks.length > 0;
    head.hidden = !webhooks.length;
  }
  await startPolling(refresh, grid, signal);
  return h("div", head, grid, none);
}

function webhookCard(id, refresh) {
  let webhook;
  const [url, badge, body] = [h("h2"), h("span.badge"), h("div.stack")];
  const tryTo = (request) => request.then(refresh).catch((error) => toastFailure("Not changed.", error));
  const power = toggle("Enabled", (enabled) => tryTo(api.patch(`/webhooks/${id}`, { enabled })));
  async function remove() {
    const loss = `Nothing more is sent to ${webhook.url}, and its signing secret is removed.`;
    if (await confirmed("Delete this webhook?", loss, "Delete")) tryTo(api.delete(`/webhooks/${id}`));
  }
  const actions = h(
    "div.actions",
    button("Edit", () => editWebhook(webhook, refresh)),
    iconButton("trash", "Delete webhook", remove),
  );

  return {
    element: h(
      "section.card.stack",
      h("div.row", url, badge),
      body,
      h("div.row", h("label.check", power.element, "Enabled"), actions),
    ),
    update(latest) {
      webhook = latest;
      const [word, tone] = STATES[webhook.delivery.state];
      setText(url, webhook.url);
      setText(badge, word);
      badge.dataset.tone = tone;
      power.set(webhook.enabled);
      setChildren(body, report(webhook));
    },
  };
}

function report({ types, cameras, zones, delivery }) {
  const when = (time) => time && moment(new Date(time));
  const failing = delivery.state === "retrying";
  return [
    failing && verdict("bad", "Not getting through.", sentence(delivery.last_error ?? "")),
    facts([
      ["Sends", types.map((type) => MESSAGE_TYPES[type]).join(", ") || "Everything"],
      ["Cameras", cameras.map((camera) => fleet.name(camera)).join(", ") || "All"],
      ["Zones", zones.join(", ")],
      ["Delivered", count(delivery.delivered, "message")],
      ["Last delivery", when(delivery.last_delivered_at)],
      ["Next attempt", failing && when(delivery.next_attempt_at)],
    ]),
  ];
}

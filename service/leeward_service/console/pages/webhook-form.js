// The dialog that adds or changes a webhook.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { button, field } from "../parts/controls.js";
import { form } from "../parts/form.js";
import { modal } from "../parts/modal.js";

export const MESSAGE_TYPES = {
  "motion.started": "Motion started",
  "motion.updated": "Motion updated",
  "motion.ended": "Motion ended",
  "scene.changed": "Scene changed",
  "camera.online": "Camera online",
  "camera.offline": "Camera offline",
};
const NEW = { types: ["motion.started", "motion.ended"], cameras: [], zones: [] };

/** `webhook` is null for a new one. */
export function editWebhook(webhook, saved) {
  const present = webhook ?? NEW;
  const url = h("input", {
    name: "url",
    value: present.url,
    placeholder: "https://",
    required: true,
    inputmode: "url",
  });
  const filters = {
    types: choices("Messages", Object.keys(MESSAGE_TYPES), present.types, (type) => MESSAGE_TYPES[type]),
    cameras: choices("Cameras", fleet.cameras.keys(), present.cameras, (id) => fleet.name(id)),
    zones: choices("Zones", fleet.zoneNames(), present.zones, String),
  };
  async function submit() {
    const body = { url: url.value.trim() };
    for (const [name, group] of Object.entries(filters)) {
      body[name] = [...group.querySelectorAll(":checked")].map((box) => box.value);
    }
    const { secret } = await (webhook
      ? api.patch(`/webhooks/${webhook.id}`, body)
      : api.post("/webhooks", body));
    dialog.close();
    if (secret) showSecret(secret);
    await saved();
  }
  const dialog = modal(
    webhook ? "Edit webhook" : "Add a webhook",
    form({
      fields: [
        field(
          "Address",
          url,
          webhook && "The path is hidden, since it may hold a key. Leave *** to keep it.",
        ),
        Object.values(filters),
        h("p.hint", "A group with nothing ticked lets everything through."),
      ],
      otherButtons: button("Cancel", () => dialog.close()),
      action: "Save",
      submit,
    }),
  );
}

/** What is ticked stays on offer, even a camera or zone that has gone, so that saving widens no filter. */
function choices(legend, offered, ticked, labelOf) {
  const boxes = [...new Set([...offered, ...ticked])].map((value) =>
    h(
      "label.check",
      h("input", { type: "checkbox", value, checked: ticked.includes(value) }),
      labelOf(value),
    ),
  );
  return h("fieldset", { hidden: !boxes.length }, h("legend", legend), h("div.choices", boxes));
}

function showSecret(secret) {
  const input = h("input", { value: secret, readonly: true, onfocus: () => input.select() });
  const dialog = modal(
    "Webhook added",
    field(
      "Signing secret",
      input,
      "Copy it now: it is not shown again. The receiver verifies messages with it.",
    ),
    h(
      "div.actions",
      button("Done", () => dialog.close(), { look: "primary" }),
    ),
  );
}

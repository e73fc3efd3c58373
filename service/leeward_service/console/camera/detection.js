// The panel that tunes detection. Every change takes effect at once.

import { h, setChildren, setText } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { field, select, slider } from "../parts/controls.js";
import { card, facts } from "../parts/layout.js";
import { toast } from "../parts/toast.js";
import { AREA, SENSITIVITY } from "./scales.js";

const MODELS = {
  fused: { name: "Fused (recommended)", note: "Suits most scenes, by day and by night." },
  covariance: { name: "Covariance", note: "Compares the texture around each pixel." },
  fccv: { name: "FCCV", note: "Compares the colours around each pixel." },
};
const NUMBERS = [
  { key: "cooldown", label: "Seconds of quiet that end an event", step: "any" },
  { key: "fps", label: "Frames analysed a second", step: "any" },
  { key: "width", label: "Analysis width in pixels", step: 1 },
];

export function detectionPanel(settings, previewArea) {
  const { content, update } = fleet.canEdit ? controls(settings, previewArea) : summary();
  update(settings.current);
  settings.on("change", () => update(settings.current));
  return card("Detection", content);
}

function summary() {
  const content = h("div");
  const rows = (camera) => [
    ["Sensitivity", SENSITIVITY.text(camera.sensitivity)],
    ["Smallest object", AREA.text(camera.min_area)],
    ["Model", camera.model.type],
  ];
  return { content, update: (camera) => setChildren(content, facts(rows(camera))) };
}

function controls(settings, previewArea) {
  const sensitivity = slider({
    label: "Sensitivity",
    scale: SENSITIVITY,
    ends: ["Ignore more", "Find fainter things"],
    change: (value) => settings.set({ sensitivity: value }),
  });
  const area = slider({
    label: "Smallest object",
    scale: AREA,
    change: (value) => settings.set({ min_area: value }),
    preview: previewArea,
  });
  const model = select(Object.entries(MODELS).map(([type, { name }]) => [type, name]));
  const modelNote = h("span");
  model.addEventListener("change", async () => {
    const before = settings.current.model;
    if (await settings.set({ model: { type: model.value } })) {
      toast("Model changed. It learns the scene afresh.", () => settings.set({ model: before }));
    }
  });
  const numbers = NUMBERS.map((number) => numberField(settings, number));

  return {
    content: [
      sensitivity.element,
      area.element,
      field("Model", model, modelNote),
      h(
        "details",
        h("summary", "Advanced"),
        h(
          "div.stack",
          numbers.map((number) => number.element),
        ),
      ),
    ],
    update(camera) {
      const { type, ...parameters } = camera.model;
      const custom = Object.entries(parameters).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
      sensitivity.set(camera.sensitivity);
      area.set(camera.min_area);
      model.value = type;
      setText(modelNote, custom.length ? `With ${custom.join(", ")}.` : (MODELS[type]?.note ?? ""));
      for (const number of numbers) number.update(camera);
    },
  };
}

function numberField(settings, { key, label, step }) {
  const input = h("input", { type: "number", step, required: true });
  input.addEventListener("change", async () => {
    if (!input.reportValidity()) return;
    if (!(await settings.set({ [key]: input.valueAsNumber }))) input.value = settings.current[key];
  });
  return {
    element: field(label, input),
    update(camera) {
      if (document.activeElement !== input) input.value = camera[key];
    },
  };
}

// Adding a camera, and changing how one is reached.

import { api, sentence } from "../core/api.js";
import { h, setChildren } from "../core/dom.js";
import { fleet } from "../core/fleet.js";
import { idFor } from "../core/names.js";
import { pictureSize } from "../core/wording.js";
import { button, field } from "../parts/controls.js";
import { attempt, form } from "../parts/form.js";
import { icon } from "../parts/icons.js";
import { card, facts, pageHead, verdict } from "../parts/layout.js";
import { notFound } from "../parts/states.js";
import { toast } from "../parts/toast.js";

const EXAMPLES = [
  ["IP camera", "rtsp://192.168.1.20:554/stream2"],
  ["MJPEG", "http://192.168.1.20/video.mjpg"],
  ["Webcam", "webcam://0"],
  ["Demo", "demo://garden, shore or night"],
];
const LARGE_WIDTH = 1280; // pixels; above this a substream saves most of a camera's cost

export function addCameraPage() {
  const save = async (body) => {
    try {
      await api.post("/cameras", body);
    } catch (error) {
      if (error.status === 409) error.fields.set("id", error.message);
      throw error;
    }
  };
  const head = pageHead({ title: "Add a camera", back: ["#/", "Cameras"] });
  return h("div.narrow", head, editor({}, "Add camera", save));
}

export function connectionPage({ id }) {
  const camera = fleet.cameras.get(id);
  if (!camera) return notFound("There is no such camera");
  const save = async (body) => {
    await api.patch(`/cameras/${id}`, body);
    toast("Connection saved.");
  };
  const head = pageHead({ title: "Edit connection", back: [`#/cameras/${id}`, fleet.name(id)] });
  return h("div.narrow", head, editor(camera, "Save", save));
}

function editor(camera, action, save) {
  const input = (name, attributes) =>
    h("input", { name, value: camera[name], spellcheck: "false", autocapitalize: "off", ...attributes });
  const name = input("name", {
    placeholder: "Front gate",
    maxlength: 100,
    autofocus: true,
    autocapitalize: "on",
  });
  const source = input("source", { placeholder: "rtsp://", required: true, inputmode: "url" });
  const username = input("username", { autocomplete: "off" });
  const password = input("password", {
    type: "password",
    autocomplete: "new-password",
    placeholder: camera.has_password && "Unchanged",
  });
  const forget = h("input", { type: "checkbox" });
  const id = input("id", { maxlength: 64, readonly: Boolean(camera.id) });
  const node = input("node", { placeholder: "Any" });
  const madeUpId = () => idFor(name.value, [...fleet.cameras.keys()]);
  const suggestId = () => (id.placeholder = madeUpId());

  const body = () => ({
    id: id.value.trim() || madeUpId(),
    name: name.value.trim() || null,
    source: source.value.trim(),
    username: username.value.trim() || null,
    node: node.value.trim() || null,
    ...(password.value || forget.checked ? { password: password.value || null } : {}),
  });
  const test = connectionTest();
  const runTest = () => element.reportValidity() && attempt(element, () => test.run(body()));

  const element = form({
    fields: [
      field("Name", name),
      field(
        "Stream address",
        source,
        "Choose the camera’s substream if it has one: it costs far less to decode.",
      ),
      h("div.pair", field("User name", username), field("Password", password)),
      camera.has_password && [
        h("label.check", forget, "Remove the stored password"),
        h(
          "p.hint",
          "The stored password is never sent to another host: type it again if you change the host.",
        ),
      ],
      h(
        "details",
        h("summary", "Advanced"),
        h(
          "div.pair",
          field("Id", id, "Names the camera in the API and in MQTT topics. It cannot be changed later."),
          field("Node", node, "Run it only on this machine. A webcam needs one if there are several."),
        ),
      ),
    ],
    otherButtons: button("Test connection", runTest, { symbol: "plug" }),
    action,
    async submit() {
      const settings = body();
      await save(settings);
      location.hash = `#/cameras/${settings.id}`;
    },
  });
  suggestId();
  name.addEventListener("input", suggestId);
  for (const each of [source, username, password, forget]) each.addEventListener("input", test.clear);
  const examples = facts(EXAMPLES.map(([kind, address]) => [kind, h("code", address)]));
  return h(
    "div.halves",
    h("div.card", element),
    h("div.stack", test.element, card("Addresses look like this", examples)),
  );
}

function connectionTest() {
  const element = h("div.card.probe", { role: "status" });
  const blank = (...content) => h("div.blank", content);
  let runs = 0;

  function clear() {
    runs++;
    setChildren(element, blank(icon("picture"), "Test the connection to see a picture."));
  }
  async function run(body) {
    const mine = ++runs;
    setChildren(element, blank(h("span.spinner"), "Connecting…"));
    try {
      const probe = await api.post("/probe", body);
      if (mine !== runs) return;
      const picture =
        probe.picture && h("img", { src: `data:image/jpeg;base64,${probe.picture}`, alt: "First frame" });
      setChildren(element, picture, outcome(probe));
      element.scrollIntoView({ block: "nearest" });
    } catch (error) {
      clear();
      throw error;
    }
  }
  clear();
  return { element, run, clear };
}

function outcome({ ok, error, source_size: size, codec }) {
  if (!ok) return verdict("bad", "No connection.", sentence(error));
  const details = [pictureSize(size), codec?.toUpperCase()].filter(Boolean).join(", ");
  const advice = size[0] > LARGE_WIDTH && " A substream would do as well, for much less CPU.";
  return verdict("good", "Connected.", [`${details}.`, advice]);
}

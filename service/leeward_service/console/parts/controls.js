// Buttons and inputs. Each input comes as `{element, set}`, so that saved values can flow back into it.

import { h, setText } from "../core/dom.js";
import { icon } from "./icons.js";

let serial = 0;
export const uniqueId = () => `control-${++serial}`;

/** While an asynchronous `act` runs, the button shows that it is busy and ignores presses. */
export function button(label, act, { look = "plain", symbol } = {}) {
  const element = h(`button.button.${look}`, { type: "button" }, symbol && icon(symbol), label);
  element.addEventListener("click", () => whileBusy(element, act));
  return element;
}

export function iconButton(symbol, label, act) {
  const attributes = { type: "button", title: label, "aria-label": label, onclick: () => act() };
  return h("button.button.square", attributes, icon(symbol));
}

export async function whileBusy(element, act) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await act();
  } finally {
    element.ariaBusy = null;
  }
}

/** Puts a label, and a hint if there is one, around an input. */
export function field(label, input, hint) {
  input.id = uniqueId();
  input.setAttribute("aria-describedby", `${input.id}-problem ${input.id}-hint`);
  return h(
    "div.field",
    h("label", { for: input.id }, label),
    input,
    h("p.problem", { id: `${input.id}-problem` }),
    hint && h("p.hint", { id: `${input.id}-hint` }, hint),
  );
}

/** `choices` is a list of [value, label]. */
export function select(choices, value, attributes = {}) {
  const options = choices.map(([key, label]) => h("option", { value: key, selected: key === value }, label));
  return h("select", attributes, options);
}

export function segmented(label, choices, value, choose) {
  const name = uniqueId();
  const options = choices.map(([key, text]) => {
    const radio = h("input", { type: "radio", name, checked: key === value, onchange: () => choose(key) });
    return h("label", radio, text);
  });
  return h("div.segmented", { role: "radiogroup", "aria-label": label }, options);
}

export function toggle(label, change) {
  const input = h("input.switch", { type: "checkbox", role: "switch", "aria-label": label });
  input.addEventListener("change", () => change(input.checked));
  return { element: input, set: (on) => (input.checked = on) };
}

/**
 * `scale` maps between values and the slider's 0 to 100, and words a value: {toStep, fromStep, text}.
 * `preview` hears each value passed on the way. With `inherits`, the user can
 * reset the value to null, and `set(null, inherited)` shows what then applies.
 */
export function slider({ label, scale, ends, change, preview, inherits }) {
  const input = h("input", { type: "range", id: uniqueId(), min: 0, max: 100 });
  const output = h("span.value");
  const reset = inherits && button("Use camera’s", () => (change(null), input.focus()), { look: "link" });
  const chosen = () => scale.fromStep(input.valueAsNumber);
  let sliding = false;

  function show(value, inherited) {
    input.ariaValueText = scale.text(value) + (inherited ? " (camera’s)" : "");
    setText(output, input.ariaValueText);
    input.style.setProperty("--filled", `${input.value}%`);
    if (reset) reset.hidden = inherited;
  }
  input.addEventListener("input", () => {
    sliding = true;
    show(chosen(), false);
    preview?.(chosen());
  });
  input.addEventListener("change", () => {
    sliding = false;
    change(chosen());
  });
  input.addEventListener("blur", () => (sliding = false));

  return {
    element: h(
      "div.field.slider",
      h("div.row", h("label", { for: input.id }, label), reset, output),
      input,
      ends &&
        h(
          "div.row.hint",
          { "aria-hidden": "true" },
          ends.map((end) => h("span", end)),
        ),
    ),
    set(own, inherited) {
      if (sliding) return;
      input.value = scale.toStep(own ?? inherited);
      show(own ?? inherited, own == null);
    },
  };
}

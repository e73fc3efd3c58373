import { h } from "../core/dom.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

const SHOWN_MS = 8000;

function show(selector, ...content) {
  const element = h(selector, content);
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), SHOWN_MS);
  return element;
}

/** Says that something was done and, given `undo`, offers to take it back. */
export function toast(text, undo) {
  const takeBack = () => {
    element.remove();
    undo();
  };
  const element = show("div.toast", icon("check"), h("span", text), undo && button("Undo", takeBack));
}

export function toastFailure(what, error) {
  show("div.toast.bad", icon("alert"), h("span", h("strong", what), " ", error.message));
}

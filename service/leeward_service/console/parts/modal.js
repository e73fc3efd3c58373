import { h } from "../core/dom.js";
import { button } from "./controls.js";

/** Opens a dialog that goes when it is closed or the page changes. */
export function modal(title, ...content) {
  const close = () => dialog.close();
  const dialog = h("dialog", { "aria-label": title }, h("h2", title), content);
  dialog.addEventListener("close", () => {
    removeEventListener("hashchange", close);
    dialog.remove();
  });
  addEventListener("hashchange", close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to whether the user chose the destructive `action`. */
export function confirmed(question, consequence, action) {
  const dialog = modal(
    question,
    h("p", consequence),
    h(
      "div.actions",
      button("Cancel", () => dialog.close()),
      button(action, () => dialog.close("yes"), { look: "danger" }),
    ),
  );
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}

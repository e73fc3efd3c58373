import { h, setText } from "../core/dom.js";
import { whileBusy } from "./controls.js";

/** Runs `act`, and shows a refusal beside the inputs that it names or else at the foot of the form. */
export async function attempt(form, act) {
  const foot = form.querySelector(".problem.general");
  for (const problem of form.querySelectorAll(".problem")) setText(problem, "");
  for (const input of form.elements) input.ariaInvalid = null;
  try {
    await act();
  } catch (error) {
    const refused = [...form.querySelectorAll(".field > [name]")].filter(({ name }) =>
      error.fields?.has(name),
    );
    for (const input of refused) {
      input.ariaInvalid = "true";
      input.closest("details")?.setAttribute("open", "");
      setText(input.parentElement.querySelector(".problem"), error.fields.get(input.name));
    }
    if (refused.length) refused[0].focus();
    else setText(foot, error.message);
  }
}

/** A form of `fields`, whose last button is labelled `action` and calls `submit`. */
export function form({ fields, otherButtons, action, submit }) {
  const submitter = h("button.button.primary", action);
  const element = h(
    "form.stack",
    { autocomplete: "off" },
    fields,
    h("p.problem.general", { role: "alert" }),
    h("div.actions", otherButtons, submitter),
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(submitter, () => attempt(element, submit));
  });
  return element;
}

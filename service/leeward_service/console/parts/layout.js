import { h } from "../core/dom.js";
import { icon } from "./icons.js";

/** The top of a page. `back` is [address, label]. */
export function pageHead({ title, beside, note, back }, ...actions) {
  return h(
    "header.page-head",
    h(
      "div.titles",
      back && h("a.back", { href: back[0] }, icon("back"), h("span", back[1])),
      h("div.title", h("h1", title), beside),
      note && h("p.muted", note),
    ),
    h("div.actions", actions),
  );
}

export function card(title, ...content) {
  return h("section.card.stack", { "aria-label": title }, h("h2", title), content);
}

/** Rows of [term, value]; those with no value are left out. */
export function facts(rows) {
  const given = rows.filter(([, value]) => value != null && value !== false && value !== "");
  return h(
    "dl.facts",
    given.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

export function chips(names) {
  return h(
    "span.chips",
    names.map((name) => h("span.chip", { title: name }, name)),
  );
}

/** An outcome, "good" or "bad", in a few bold words and a sentence. */
export function verdict(tone, headline, detail) {
  return h(
    `p.verdict.${tone}`,
    icon(tone === "good" ? "check" : "alert"),
    h("span", h("strong", headline), " ", detail),
  );
}

// The form of the assignment's own settings.
import { byName, locked } from "./controls.js";
import { number, select } from "./inputs.js";
import { card, disclosure, disclosureOf, grouped, helpLine, tag, whole } from "./pieces.js";
import { rows } from "./rows.js";
import { amount, listOf, range } from "./values.js";

const PENALTIES = [["none", "None"], ["per_day", "For each day"], ["steps", "In steps"]];

export function settingsForm(form) {
  const { root, about } = form;
  const field = byName(about.assignment, root);
  const specOf = (name) => about.assignment.find((spec) => spec.name === name);
  const slug = field("slug", about.keepsSlug && { help: "It cannot change once the assignment is published." });
  const secret = byName(specOf("secret_number").fields, root.at("secret_number").as((table) => table ?? {}, (table) => (table.digits?.length ? table : undefined)));
  return [
    card("About", whole(byName(about.assignment, withSlug(form))("title")), whole(field("category")), field("intro")),
    card("Dates", helpLine(`Times are in ${about.timezone.replaceAll("_", " ")}.`), field("opens"), field("due"), field("closes"), ...penalty(specOf("late"), root.at("late"))),
    card("Answering and marks", tag("div", "fields", field("attempts"), field("retry_penalty"), field("feedback"), field("mode"), field("hide_names"))),
    disclosureOf(["time_limit", "access_code", "shuffle", "window"], root, "Timed quiz and sittings", card("", tag("div", "fields", field("time_limit"), field("access_code"), field("shuffle")), field("window"))),
    disclosureOf(["pool"], root, "Pools", card("", field("pool"))),
    disclosure(root, "Advanced", card("", about.keepsSlug ? locked(slug) : slug, grouped(specOf("secret_number"), root.at("secret_number"), secret("digits")))),
  ];
}

/** A new assignment's slug follows its title, until someone gives it another. */
function withSlug({ root, about }) {
  function slugOf(title = "") {
    const words = title.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const stem = words.join("-").replace(/^homework-(\d+)/, "hw$1").slice(0, 40).replace(/-$/, "") || "assignment";
    const taken = [...about.takenSlugs, "name", "email"];
    return [stem, ...range(taken.length, 2).map((n) => `${stem}-${n}`)].find((slug) => !taken.includes(slug));
  }
  const follows = () => about.isNew && root.value.slug === slugOf(root.value.title);
  return root.as((values) => values, (values) => (follows() ? { ...values, slug: slugOf(values.title) } : values));
}

function penalty(spec, late) {
  const starts = { per_day: { per_day: 10 }, steps: { steps: [{ after_hours: 0, percent: 10 }] } };
  const kind = late.as((table) => (!table ? "none" : "steps" in table ? "steps" : "per_day"), (chosen) => starts[chosen]);
  const stepsSpec = spec.fields.find(({ name }) => name === "steps");
  const steps = late.at("steps").as(listOf);
  const draw = (step, label) => [grouped({ label, bare: true }, step, tag("div", "columns", ...stepsSpec.item.fields.map((own) => number(own, step.at(own.name)))))];
  const make = (last = steps.value.at(-1)) => ({ after_hours: Math.round(amount(last?.after_hours)) + 24, percent: Math.min(Math.round(amount(last?.percent)) + 10, 100) });
  return [
    tag("div", "fields", select({ label: spec.label, required: true, choices: PENALTIES }, kind), kind.value === "per_day" && byName(spec.fields, late)("per_day", { required: true })),
    kind.value === "steps" && grouped({ ...stepsSpec, bare: true }, steps, ...rows(stepsSpec, steps, { draw, make, isUnordered: true })),
  ];
}

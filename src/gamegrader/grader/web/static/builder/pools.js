// Pools: choosing their questions, and what they do to the total.
import { grouped, tag, tick } from "./pieces.js";
import { listOf } from "./values.js";

export const poolOf = (draft, id) => listOf(draft.pool).find((pool) => listOf(pool.questions).includes(id));

/** The pools after a question has been given another id, or none. */
export function following(pools, id, name) {
  return pools && listOf(pools).map((pool) => ({ ...pool, questions: listOf(pool.questions).flatMap((one) => (one === id ? (name ?? []) : one)) }));
}

export function questions(spec, slot) {
  const { document: draft, about } = slot.form;
  const boxes = draft.question.map(({ id, title, problem }, place) => {
    const choose = (isOn) => slot.set(draft.question.map((one) => one.id).filter((one) => (one === id ? isOn : listOf(slot.value).includes(one))));
    return tick(`${place + 1}. ${title?.trim() || about.types[problem]?.title || id}`, listOf(slot.value).includes(id), choose, `${slot.key} ${id}`);
  });
  return grouped(spec, slot, ...boxes.map((box) => tag("div", "field whole ticked", box)));
}

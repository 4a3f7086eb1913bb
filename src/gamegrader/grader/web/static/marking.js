// The keys work only while the focus is in the form, and never while typing.
export function markByKeys(form) {
  form.focus({ preventScroll: true });
  form.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, [type=text]");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    const actions = {
      Enter: event.target.matches("button, a") ? null : () => form.requestSubmit(),
      0: () => form.elements.none?.click(),
      p: () => form.elements.points.focus(),
      c: () => form.elements.comment.focus(),
    };
    form.querySelectorAll("[name=items]").forEach((box, place) => (actions[place + 1] = () => box.click()));
    let act = isTyping || isChord ? null : actions[event.key];
    if (event.key === "Escape") act = () => form.focus();
    if (event.key === "Enter" && isChord) act = actions.Enter;
    if (!act) return;
    event.preventDefault();
    act();
  });
}

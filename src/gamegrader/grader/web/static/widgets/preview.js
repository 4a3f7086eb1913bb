// An essay with maths in it is shown typeset while it is written.

const PAUSE_MS = 600;
const MATHS = /\$|\\[([]|\\begin/;

export function addPreview(preview) {
  const box = document.getElementById(preview.dataset.for);
  let timer;

  function refresh() {
    if (MATHS.test(box.value)) preview.dispatchEvent(new Event("reread"));
    else preview.replaceChildren();
  }

  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
  timer = setTimeout(refresh);
}

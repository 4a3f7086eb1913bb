// The time that is left in a timed assignment. It counts down from the server's figure, and asks again now and then.
const ASK_EVERY_MS = 30_000;
const LAST_SECONDS = 5;
// Long enough for the server to have submitted the drafts.
const RELOAD_MS = 5000;
const ANNOUNCED = { 300: "Five minutes are left.", 60: "One minute is left." };

export function countDown(clock) {
  const [words, announcement] = [clock.lastElementChild, clock.nextElementSibling];
  const sentAt = performance.getEntriesByType("navigation")[0]?.responseStart ?? 0;
  let [endsAt, shown, reloading] = [sentAt + 1000 * clock.dataset.secondsLeft, null, null];

  async function ask() {
    const askedAt = performance.now();
    const reply = await fetch(clock.dataset.address).then((response) => response.json()).catch(() => null);
    if (typeof reply?.seconds_left === "number") endsAt = askedAt + 1000 * reply.seconds_left;
    return reply;
  }

  async function end() {
    // Staff may have just added minutes. Without a connection, the page must stay, since it has the text.
    if ((await ask())?.seconds_left === 0) location.reload();
    else reloading = null;
  }

  function tick() {
    const left = Math.max(Math.ceil((endsAt - performance.now()) / 1000), 0);
    if (left && left <= LAST_SECONDS) document.dispatchEvent(new Event("save-drafts"));
    if (!left) reloading ??= setTimeout(end, RELOAD_MS);
    if (left === shown) return;
    if (!left) (document.dispatchEvent(new Event("save-drafts")), ask());
    shown = left;
    words.textContent = left ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left` : "Time is up";
    announcement.textContent = left ? (ANNOUNCED[left] ?? announcement.textContent) : "Time is up. Your drafts are being submitted.";
    clock.classList.toggle("bad", left <= 60);
  }

  tick();
  setInterval(tick, 500);
  setInterval(ask, ASK_EVERY_MS);
  // A browser's timers stop while its device sleeps.
  document.addEventListener("visibilitychange", () => document.hidden || ask());
}

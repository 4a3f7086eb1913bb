// Saving a draft as it is typed. The server merges each edit with whatever was saved elsewhere.
import { action, served, tag } from "./pieces.js";
import { post } from "./requests.js";

const PAUSE_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 4000;

/** A question that has not changed is sent as its id alone. */
function difference(before, after) {
  const brief = (one, other) => ({ ...one, question: one.question.map((table) => (other.question.includes(table) ? { id: table.id } : table)) });
  return { before: brief(before, after), after: brief(after, before) };
}

export class Saver {
  #timer;
  #queue = Promise.resolve();
  /** A document that may have been stored, though no answer came. Anything newer would clash with it. */
  #unanswered;

  /** `answered(answer, old)` is given each answer, and the document that the form had until then. */
  constructor(form, status, trouble, answered) {
    Object.assign(this, { form, status, trouble, answered, saved: form.document, version: form.about.version });
    addEventListener("beforeunload", (event) => this.isDirty && event.preventDefault());
    // Leaving the tab saves, and coming back to it brings in what was saved elsewhere.
    document.addEventListener("visibilitychange", () => this.save());
  }

  get isDirty() {
    return this.form.document !== this.saved;
  }

  soon(delay = PAUSE_MILLISECONDS) {
    if (!this.trouble.firstChild) this.#say("Saving…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), delay);
  }

  /** Resolves to the server's answer, or to nothing if the draft was not saved. */
  save(more = {}) {
    clearTimeout(this.#timer);
    const next = async () => (this.#unanswered && !(await this.#send(this.#unanswered, {})) ? undefined : this.#send(this.form.document, more));
    return (this.#queue = this.#queue.then(next, next));
  }

  /** Nothing can be typed meanwhile, so the form is sure to take the answer's document. */
  async saveAndWait(more) {
    this.form.holder.inert = true;
    try {
      return await this.save(more);
    } finally {
      this.form.holder.inert = false;
    }
  }

  async #send(sent, more) {
    let answer;
    try {
      answer = await post(`${location.pathname}/edits`, { version: this.version, ...difference(this.saved, sent), ...more });
    } catch (failure) {
      this.#unanswered = !failure.status || failure.status >= 500 ? sent : undefined;
      return this.#explain(failure);
    }
    const old = this.form.document;
    [this.saved, this.version, this.#unanswered] = [sent, answer.version, undefined];
    // If typing has gone on, the merged document is asked for again with the next save.
    if (answer.document && this.isDirty) this.version = "";
    else if (answer.document) this.saved = this.form.document = answer.document;
    this.trouble.replaceChildren();
    this.#say(this.isDirty ? "Saving…" : answer.isMerged ? "Saved, with changes made elsewhere" : "Saved");
    this.answered(answer, old);
    return answer;
  }

  #say(words, tone = "") {
    Object.assign(this.status, { textContent: words, className: tone });
  }

  #explain({ status, message, details }) {
    this.#say("Not saved", "bad");
    const cause = details?.seen ? details.table + details.seen : message;
    if (status !== 404 && !details?.seen) this.#timer = setTimeout(() => this.save(), RETRY_MILLISECONDS);
    if (this.trouble.firstChild?.cause === cause) return;
    const notice = (title, words, ...more) => {
      const made = tag("div", "notice bad", tag("p", "", tag("strong", "", title), ` ${words}`), ...more);
      this.trouble.replaceChildren(Object.assign(made, { cause }));
    };
    if (details?.seen) {
      const settle = (keepsMine) => () => this.saveAndWait({ seen: details.seen, keeps_mine: keepsMine });
      const buttons = tag("div", "inline", action("Keep mine", settle(true)), action("Take theirs", settle(false)));
      notice("Not saved yet.", "This was also changed in another tab, or by a colleague. Everything else that you each did will be kept.", served(details.table), buttons);
    } else if (status === 404) {
      notice(message, "What you typed is still on this page.", action("Keep it in a new draft", () => this.#restore()));
    } else {
      const isSignedOut = status === 400 || status === 401;
      notice("Not saved yet.", `${isSignedOut ? "Your session has ended. Sign in again in another tab." : message} Keep this page open, and it will go on trying.`);
    }
  }

  async #restore() {
    try {
      const { address } = await post(this.form.about.restore, { document: this.saved });
      for (const link of document.querySelectorAll("[data-of-draft]")) link.pathname = link.pathname.replace(location.pathname, address);
      history.replaceState(null, "", address + location.hash);
      this.version = "";
      await this.saveAndWait();
    } catch (failure) {
      this.#explain(failure);
    }
  }
}

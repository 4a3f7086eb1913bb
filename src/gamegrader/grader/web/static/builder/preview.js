// The pane that shows what a chosen student will get. One preview is made at a time, and then the latest wanted.
import { element } from "../widgets/parts.js";
import { served, tag } from "./pieces.js";
import { job } from "./requests.js";

export class Preview {
  #asked;
  #subject;
  #shown;
  #isBusy = false;

  constructor(pane, about) {
    Object.assign(this, { pane, about, body: pane.querySelector(".preview-body"), student: pane.querySelector("select") });
    const students = about.students.toSorted(([, a], [, b]) => a.localeCompare(b));
    // The first on the roster is the quickest to work out, since no classmate can have had their problem.
    const options = students.map(([value, name]) => element("option", { value, selected: value === about.students[0][0] }, name));
    if (options.length) this.student?.replaceChildren(...options);
    this.student?.addEventListener("change", () => this.#update());
  }

  /** A new `subject` clears the pane at once, since the old preview would mislead. */
  turnTo(subject) {
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.say();
    this.pane.ariaBusy = "true";
  }

  show(request) {
    this.#asked = request;
    this.#update();
  }

  /** Shows these in place of a preview. */
  say(...children) {
    this.#asked = this.#shown = undefined;
    this.body.replaceChildren(...children);
    this.pane.ariaBusy = "false";
  }

  sayFaults(causes) {
    this.say(tag("div", "notice wary", tag("p", "", tag("strong", "", "There is no preview yet.")), tag("ul", "", ...[...new Set(causes)].map((cause) => tag("li", "", cause)))));
  }

  #wanted() {
    return this.#asked && JSON.stringify({ ...this.#asked, student: this.student?.value ?? "" });
  }

  async #update() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let wanted; (wanted = this.#wanted()) && wanted !== this.#shown; ) {
      this.pane.ariaBusy = "true";
      const { html, failure, mayPass } = await job(this.about.addresses.start, JSON.parse(wanted));
      if (wanted !== this.#wanted()) continue;
      const asked = this.#asked;
      if (failure) this.sayFaults(failure);
      else this.#fill(html);
      [this.#asked, this.#shown] = [asked, mayPass ? undefined : wanted];
      if (mayPass) break;
    }
    if (this.#asked) this.pane.ariaBusy = "false";
    this.#isBusy = false;
  }

  #fill(html) {
    const wasOpen = this.body.querySelector("details[open]");
    this.body.replaceChildren(served(html));
    if (wasOpen) this.body.querySelector("details")?.setAttribute("open", "");
  }
}

/** A question with only what its preview needs, so that a fault elsewhere does not hold it up. */
export function alone({ slug, secret_number, question: all }, question, faults) {
  const isSound = (key) => !faults.some(({ path }) => path[0] === key);
  const owner = all.filter((other) => other.id === question.same_instance_as);
  const settings = { slug: isSound("slug") ? slug : "draft", title: "Preview", secret_number: isSound("secret_number") ? secret_number : undefined };
  return { document: { ...settings, question: [...owner, question] } };
}

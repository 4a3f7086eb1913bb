// The pane that shows what a chosen student will get. One preview is made at a time, and then the latest wanted.
import { element } from "../widgets/parts.js";
import { openVersion } from "./content.js";
import { served, tag } from "./pieces.js";
import { job } from "./requests.js";

export class Preview {
  #asked;
  #subject;
  #shown;
  #isBusy = false;
  #openVersion = element("option", { value: "" }, "The open version");
  #ofVersion;
  #lastChosen;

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

  /** The chosen student may not have the version that is being edited, so `ofVersion` is offered too. */
  show(request, ofVersion) {
    if (ofVersion && !this.#openVersion.isConnected) {
      this.#lastChosen = this.student?.value;
      this.student?.prepend(Object.assign(this.#openVersion, { selected: true }));
    } else if (!ofVersion && this.#openVersion.isConnected) {
      const chosen = this.student.value || this.#lastChosen;
      this.#openVersion.remove();
      this.student.value = chosen;
    }
    [this.#asked, this.#ofVersion] = [request, ofVersion];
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
    const request = (!this.student?.value && this.#ofVersion) || this.#asked;
    return this.#asked && JSON.stringify({ ...request, student: this.student?.value ?? "" });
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
    const wasOpen = this.body.querySelector(".key-details[open]");
    this.body.replaceChildren(served(html));
    if (wasOpen) this.body.querySelector(".key-details")?.setAttribute("open", "");
    // main.js then adds the student's widgets.
    this.body.dispatchEvent(new Event("htmx:afterSettle", { bubbles: true }));
  }
}

/** The arguments of `show` for one question. It has only what it needs, so a fault elsewhere does not hold it up. */
export function requestsFor(slot) {
  const { document: draft, faults } = slot.form;
  const sound = (key) => (faults.some(({ path }) => path[0] === key) ? undefined : draft[key]);
  const owner = draft.question.filter((other) => other.id === slot.value.same_instance_as);
  const settings = { slug: sound("slug") ?? "draft", title: "Preview", secret_number: sound("secret_number") };
  const request = (question) => ({ document: { ...settings, question: [...owner, question] } });
  const { versions } = slot.value;
  return [request(slot.value), versions?.length > 1 && request({ ...slot.value, versions: [versions[openVersion(slot)]] })];
}

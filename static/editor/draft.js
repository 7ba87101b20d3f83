// Keeps the server's draft in step. An operation stays on this device until the server has taken it.

import { foreseen, patchBetween, patched } from "./page.js";

const RETRY = 3000; // ms

export class Draft {
  #queue; // of { operation, step } once sent, { operation } before, or { history: "undo" | "redo" }
  #history = { undo: [], redo: [] };
  #sending = null;

  constructor({ page, base, step }, api, key, { changed, failed }) {
    Object.assign(this, { kept: page, base, step, api, key, changed, failed, trouble: "" });
    const left = JSON.parse(localStorage.getItem(key)) ?? { queue: [] };
    // The answer to the last one may have been lost with the window.
    this.#queue = left.queue.filter((item) => item.operation && !(item.step <= step));
    if (this.#queue.length && !step && left.base !== base) this.base = left.base;
  }

  get page() {
    return this.#queue.reduce((page, { operation }) => (operation ? foreseen(page, operation) : page), this.kept);
  }

  get pending() {
    return this.#queue.map((item) => item.operation).filter(Boolean);
  }

  get state() {
    return this.trouble || (this.#queue.length ? "sending" : this.step ? "draft" : "clean");
  }

  add(item) {
    this.#queue.push(item);
    this.send();
  }

  send() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    this.#keep();
    return this.#sending;
  }

  // Gives the server's refusal, if there is one.
  async finish(action, values) {
    await this.send();
    const { status, body } = await this.#call(`${action}/`, values);
    if (status !== 200) return body;
    await this.#reload();
    return null;
  }

  async #sendAll() {
    for (let item; (item = this.#queue[0]); this.#keep()) {
      if (!item.operation) {
        const earlier = this.#history[item.history].pop();
        if (!earlier) {
          this.#queue.shift();
          continue;
        }
        item.operation = patchBetween(this.kept, earlier);
      }
      const again = item.step;
      item.step = this.step + 1;
      const { status, body } = await this.#call("draft/", { operation: item.operation, base: this.base, step: item.step });
      if (status === 200) {
        this.#history[item.history === "undo" ? "redo" : "undo"].push(this.kept);
        if (!item.history) this.#history.redo = [];
        [this.kept, this.step] = [patched(this.kept, body.patch), body.step];
        this.#queue.shift();
      } else if (body.code === "out_of_step") {
        await this.#reload();
        if (again === this.step) this.#queue.shift(); // it was done, and only the answer was lost
        else delete item.step;
      } else if ([400, 403, 404, 409].includes(status)) {
        this.#queue.shift();
        this.failed(body.fields?.operation?.[0] ?? body.message);
      } else {
        this.changed();
        await new Promise((done) => setTimeout(done, RETRY));
      }
    }
  }

  async #reload() {
    const { status, body } = await this.#call("draft/");
    if (status === 200) Object.assign(this, { kept: body.page, base: body.base, step: body.step });
    this.#history = { undo: [], redo: [] };
    this.changed();
  }

  async #call(path, values) {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1] };
    const options = values ? { method: "POST", headers, body: JSON.stringify(values) } : {};
    const response = await fetch(this.api + path, options).catch(() => null);
    const body = (await response?.json().catch(() => null)) ?? {};
    const status = body.message || response?.ok ? response.status : 0;
    this.trouble = status === 401 ? "signedOut" : status && status < 429 ? "" : "offline";
    return { status, body };
  }

  #keep() {
    if (this.#queue.length) localStorage.setItem(this.key, JSON.stringify({ base: this.base, queue: this.#queue }));
    else localStorage.removeItem(this.key);
    this.changed();
  }
}

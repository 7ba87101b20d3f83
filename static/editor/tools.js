// Getting a place from a person, by pointer or by keyboard. With no tool, the pointer selects, pans and zooms.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 1 / 400; // of the page's width, and ten times that with Shift

const rectangle = ([a, b], [c, d]) => [[a, b], [c, b], [c, d], [a, d]];

export class Tools {
  active = null; // { name, tool, make, cursor, path }

  constructor(views, { act, select, changed }) {
    Object.assign(this, { act, changed, step: Math.max(Math.round(views[0].size[0] * STEP), 1) });
    for (const view of views) this.#listen(view, select, view === views[0]);
    document.addEventListener("keydown", (event) => this.#key(event), { capture: true });
  }

  start(name, tool, cursor) {
    this.active = this.active?.name === name ? null : { name, ...tool, cursor, path: [] };
  }

  get outline() {
    const { tool, path, cursor } = this.active ?? { path: [] };
    if (!path.length) return null;
    return tool === "lasso" && path.length > 2 ? path : rectangle(path[0], cursor);
  }

  #finish() {
    const { tool, make, cursor } = this.active;
    const operation = make(tool === "point" ? cursor : this.outline);
    this.active = null;
    this.act(operation);
  }

  #key(event) {
    if (!this.active || !(ARROWS[event.code] || ["Enter", "Escape"].includes(event.code))) return;
    event.preventDefault();
    const { tool, path, cursor } = this.active;
    if (event.code === "Escape") this.active = null;
    else if (event.code !== "Enter") this.active.cursor = cursor.map((at, axis) => at + ARROWS[event.code][axis] * this.step * (event.shiftKey ? 10 : 1));
    else if (tool === "point" || path.length) this.#finish();
    else path.push(cursor);
    this.changed();
  }

  #listen(view, select, pans) {
    const { element } = view;
    let down = null;
    element.onpointerdown = (event) => {
      element.setPointerCapture(event.pointerId);
      down = { point: view.pointOf(event), word: event.target.dataset.word };
      if (this.active) Object.assign(this.active, { cursor: down.point, path: [down.point] });
      else if (down.word) select(down.word);
    };
    element.onpointermove = (event) => {
      const point = view.pointOf(event);
      if (this.active) {
        this.active.cursor = point;
        if (down && this.active.tool === "lasso") this.active.path.push(point);
        this.changed();
      } else if (down && pans) view.pan(down.point[0] - point[0], down.point[1] - point[1]);
    };
    element.onpointerup = () => {
      if (down && this.active) this.#finish();
      down = null;
    };
    if (!pans) return;
    element.onwheel = (event) => {
      event.preventDefault();
      view.zoom(Math.exp(-event.deltaY / 400), view.pointOf(event));
    };
  }
}

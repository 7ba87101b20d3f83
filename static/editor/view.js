// Draws the page and the line, in the coordinates of the page's frame.

import { boxOf, linesOf, statusOf } from "./page.js";

const TINTS = 5;

export function svg(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export class View {
  constructor(element, image, frame) {
    this.element = element;
    this.size = [frame.width, frame.height];
    svg(element, "image", { href: image, width: frame.width, height: frame.height, preserveAspectRatio: "none" });
    [this.shapes, this.marks] = [svg(element, "g", { class: "shapes" }), svg(element, "g", { class: "marks" })];
    this.fit();
  }

  show(box) {
    this.box = box;
    this.element.setAttribute("viewBox", box.join(" "));
  }

  fit() {
    this.show([0, 0, ...this.size]);
  }

  frame({ left, top, width, height }) {
    const margin = this.size[0] / 20;
    this.show([left - margin, top - margin, width + 2 * margin, height + 2 * margin]);
  }

  zoom(factor, [x, y]) {
    const [left, top, width, height] = this.box;
    if (width / factor < this.size[0] / 40 || width / factor > 3 * this.size[0]) return;
    this.show([x - (x - left) / factor, y - (y - top) / factor, width / factor, height / factor]);
  }

  pan(across, down) {
    this.show([this.box[0] + across, this.box[1] + down, this.box[2], this.box[3]]);
  }

  reveal({ x, y }) {
    const [left, top, width, height] = this.box;
    if (x < left || x > left + width || y < top || y > top + height) this.show([x - width / 2, y - height / 2, width, height]);
  }

  pointOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM().inverse());
    return [Math.round(x), Math.round(y)];
  }

  // Outlines and points of a tool that is in use, or of operations that the server has not answered yet.
  mark(outlines, points) {
    this.marks.replaceChildren();
    for (const outline of outlines) svg(this.marks, "polygon", { points: outline.join(" ") });
    const reach = this.size[1] / 60;
    for (const [x, y] of points) svg(this.marks, "path", { d: `M${x - reach / 3} ${y}h${reach / 1.5}M${x} ${y - reach}v${2 * reach}` });
  }
}

function classOf(word, place, { selected, doubtful }) {
  return `word colour${place % TINTS} ${statusOf(word)}${doubtful(word) ? " doubtful" : ""}${word.id === selected ? " selected" : ""}`;
}

// Only what has changed is drawn again. An outline that has not changed is the very same array.
export function drawPage(view, page, shown) {
  const before = view.drawn ?? new Map();
  view.drawn = new Map();
  const draw = (outline, name, word = "") => {
    const polygon = before.get(outline) ?? svg(view.shapes, "polygon", { points: outline.join(" "), ...(word && { "data-word": word }) });
    if (polygon.getAttribute("class") !== name) polygon.setAttribute("class", name);
    view.drawn.set(outline, polygon);
  };
  for (const region of page.regions ?? []) if (region.outline) draw(region.outline, "region");
  if (shown.line) draw(shown.line.outline, "line");
  for (const line of linesOf(page)) line.words.forEach((word, place) => draw(word.outline, classOf(word, place, shown), word.id));
  for (const [outline, polygon] of before) if (!view.drawn.has(outline)) polygon.remove();
}

export function drawLine(view, line, shown) {
  view.shapes.replaceChildren();
  if (!line) return;
  const box = boxOf(line.outline);
  const shape = view.element.clientWidth / view.element.clientHeight || 5;
  const height = Math.max(box.height / 0.62, (1.06 * box.width) / shape, view.size[1] / 30);
  const top = box.y - 0.38 * height;
  view.show([box.x - (height * shape) / 2, top, height * shape, height]);
  svg(view.shapes, "rect", { class: "band", x: box.x - height * shape, y: top + 0.76 * height, width: 2 * height * shape, height });
  line.words.forEach((word, place) => {
    const [name, own] = [classOf(word, place, shown), boxOf(word.outline)];
    svg(view.shapes, "polygon", { class: `dye colour${place % TINTS}`, points: word.outline.join(" ") });
    for (const { stroke, start, stop } of word.strokes ?? []) {
      const points = shown.strokes.get(stroke)?.slice(start, stop ?? undefined) ?? [];
      svg(view.shapes, "polyline", { class: `stroke colour${place % TINTS}`, points: [...points.slice(0, 1), ...points].join(" "), "data-stroke": stroke });
    }
    svg(view.shapes, "polygon", { class: name, points: word.outline.join(" "), "data-word": word.id });
    for (const character of word.id === shown.selected ? (word.characters ?? []) : []) {
      svg(view.shapes, "polygon", { class: "character", points: character.outline.join(" ") });
    }
    const size = Math.min(0.15 * height, (2.6 * own.width) / (shown.textOf(word).length + 1) + 0.04 * height);
    const label = svg(view.shapes, "text", { class: name, x: own.x, y: top + 0.93 * height, "font-size": size, "data-word": word.id });
    label.textContent = shown.textOf(word) || "?";
  });
}

// Draws the line's strokes again, one after another, as they were written.
export function replay(view, order) {
  let delay = 0;
  const strokes = [...view.shapes.querySelectorAll(".stroke")];
  for (const stroke of strokes.sort((a, b) => order.indexOf(a.dataset.stroke) - order.indexOf(b.dataset.stroke))) {
    const length = stroke.getTotalLength() + 1;
    const frames = { strokeDasharray: [length, length], strokeDashoffset: [length, 0], opacity: [0, 1, 1, 1, 1] };
    const duration = 60 + 2 * length;
    stroke.animate(frames, { duration, delay, fill: "backwards" });
    delay += duration;
  }
  view.shapes.querySelectorAll(".dye").forEach((dye) => dye.animate({ fill: ["#ddd", "#ddd"] }, delay));
}

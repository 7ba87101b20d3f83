// The writing pad. Each line has a strip of its own, and the strips are stacked into one page of InkML.

const [WIDTH, HEIGHT] = [2000, 500]; // units of a strip
const PALM = 40; // CSS pixels: a touch wider than this is no finger
const ERASER = 18; // units

const byId = (id) => document.getElementById(id);
const form = byId("pad");
const canvas = form.querySelector("canvas");
const alert = form.querySelector("[role=alert]");
const context = canvas.getContext("2d");
const lines = JSON.parse(byId("lines").textContent);
const key = `warraq-pad-${form.dataset.sheet}`;
// A stroke is { line, points }, and a point is [x, y, milliseconds, pressure].
const draft = JSON.parse(localStorage.getItem(key)) ?? { strokes: [], line: 0, start: Date.now(), device: "" };
const earlier = [];
let active = null; // the pointer that is down, and its stroke unless it erases

function keep() {
  try {
    localStorage.setItem(key, JSON.stringify(draft));
  } catch {
    alert.textContent = form.dataset.full;
  }
}

function trace(points) {
  points.forEach(([x, y, , pressure], index) => {
    if (!index && points.length > 1) return;
    context.lineWidth = 2 + 6 * pressure;
    context.beginPath();
    context.moveTo(...points[Math.max(index - 1, 0)].slice(0, 2));
    context.lineTo(x, y);
    context.stroke();
  });
}

function draw() {
  const scale = (canvas.clientWidth * devicePixelRatio) / WIDTH;
  [canvas.width, canvas.height] = [WIDTH * scale, HEIGHT * scale];
  context.scale(scale, scale);
  Object.assign(context, { lineCap: "round", strokeStyle: "#1b2f7a" });
  for (const stroke of draft.strokes) if (stroke.line === draft.line) trace(stroke.points);
  byId("prompt").textContent = lines[draft.line];
  byId("place").textContent = `${draft.line + 1} / ${lines.length}`;
  byId("previous").disabled = draft.line === 0;
  byId("next").disabled = draft.line === lines.length - 1;
  byId("undo").disabled = byId("send").disabled = !draft.strokes.length;
  if (earlier.length) byId("undo").disabled = false;
}

function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  const place = [event.clientX - box.x, event.clientY - box.y].map((length) => Math.round((10 * length * WIDTH) / box.width) / 10);
  const time = Math.round(performance.timeOrigin + event.timeStamp - draft.start);
  return [...place, time, Math.round(1000 * event.pressure) / 1000];
}

function follow(event) {
  const coalesced = event.getCoalescedEvents?.() ?? [];
  const points = (coalesced.length ? coalesced : [event]).map(pointOf);
  if (active.stroke) {
    trace([...active.stroke.points.slice(-1), ...points]);
    active.stroke.points.push(...points);
    return;
  }
  const near = ([x, y]) => points.some(([u, v]) => Math.hypot(x - u, y - v) < ERASER);
  draft.strokes = draft.strokes.filter((stroke) => stroke.line !== draft.line || !stroke.points.some(near));
  draw();
}

function abandon() {
  draft.strokes = earlier.pop();
  active = null;
  draw();
}

canvas.onpointerdown = (event) => {
  const pen = event.pointerType === "pen";
  // Once a pen has been used, every touch is a hand at rest. So was the one that is down when the pen lands.
  if (pen && active?.touch) abandon();
  if (active || (event.pointerType === "touch" && (draft.device === "pen" || Math.max(event.width, event.height) > PALM))) return;
  if (pen || !draft.device) draft.device = event.pointerType;
  canvas.setPointerCapture(event.pointerId);
  earlier.push([...draft.strokes]);
  const erases = byId("eraser").getAttribute("aria-pressed") === "true" || event.buttons & 32;
  active = { id: event.pointerId, touch: event.pointerType === "touch", stroke: erases ? null : { line: draft.line, points: [] } };
  if (active.stroke) draft.strokes.push(active.stroke);
  follow(event);
};
canvas.onpointermove = (event) => event.pointerId === active?.id && follow(event);
canvas.onpointercancel = (event) => event.pointerId === active?.id && abandon();
canvas.onpointerup = (event) => {
  if (event.pointerId !== active?.id) return;
  active = null;
  keep();
  draw();
};
canvas.oncontextmenu = (event) => event.preventDefault();

function changing(change) {
  return () => {
    change();
    keep();
    draw();
  };
}

byId("previous").onclick = changing(() => draft.line--);
byId("next").onclick = changing(() => draft.line++);
byId("undo").onclick = changing(() => {
  const before = earlier.pop() ?? draft.strokes.slice(0, -1);
  const differs = (stroke) => before.includes(stroke) !== draft.strokes.includes(stroke);
  draft.line = [...draft.strokes, ...before].find(differs)?.line ?? draft.line;
  draft.strokes = before;
});
byId("eraser").onclick = ({ target }) => target.setAttribute("aria-pressed", target.getAttribute("aria-pressed") !== "true");

function inkml() {
  const channels = '<channel name="X"/><channel name="Y"/><channel name="T" units="ms"/><channel name="F" min="0" max="1"/>';
  const source = `<inkSource xml:id="pad" model="Warraq pad, ${draft.device}"><traceFormat>${channels}</traceFormat></inkSource>`;
  const traces = draft.strokes.map(({ line, points }) => {
    const rows = points.map(([x, y, ...rest]) => [x, (y + line * HEIGHT).toFixed(1), ...rest].join(" "));
    return `<trace>${rows.join(",")}</trace>`;
  });
  return `<ink xmlns="http://www.w3.org/2003/InkML"><context>${source}</context>\n${traces.join("\n")}</ink>`;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const written = new Set(draft.strokes.map(({ line }) => line));
  if (form.dataset.unfinished && written.size < lines.length && !confirm(form.dataset.unfinished)) return;
  const body = new FormData();
  body.append("assignment", form.dataset.assignment);
  body.append("files", new File([inkml()], `${form.dataset.sheet}.inkml`));
  byId("send").disabled = true;
  const headers = { "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1] };
  const response = await fetch(form.dataset.url, { method: "POST", body, headers }).catch(() => null);
  if (response?.ok) {
    localStorage.removeItem(key);
    location.assign(`${form.dataset.receipts}${(await response.json()).id}/`);
    return;
  }
  alert.textContent = form.dataset.failed;
  byId("send").disabled = false;
};

new ResizeObserver(draw).observe(canvas);

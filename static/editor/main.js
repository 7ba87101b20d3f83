// The editor: the selection, the commands that move it, and keeping the screen up to date.

import { resultOf } from "./commands.js";
import { Draft } from "./draft.js";
import { boxOf, linesOf, statusOf, tokensOf } from "./page.js";
import { Tools } from "./tools.js";
import { View, drawLine, drawPage, replay } from "./view.js";

const IDLE = 30e3; // ms: a longer pause is not counted as work

const byId = (id) => document.getElementById(id);
const root = byId("editor");
const given = JSON.parse(byId("state").textContent);
const [pageView, lineView] = ["page-view", "line-view"].map((id) => new View(byId(id), root.dataset.image, given.page.frame));
const strokes = new Map();
const clock = { seconds: 0, last: performance.now() };
let [selected, place, trouble, drawn, listed] = [location.hash.slice(1), [0, 0], "", [], null];

const draft = new Draft(given, root.dataset.api, `warraq-draft-${root.dataset.user}-${root.dataset.api}`, {
  changed: () => render(),
  failed: (message) => (trouble = message),
});
const tools = new Tools([pageView, lineView], { act, select, changed: () => renderMarks() });

const doubtful = (word) => word.vouched_by !== "person" && ((word.confidence ?? 1) < given.doubtful || statusOf(word) !== "ok");
const textWords = (page) => linesOf({ regions: page.regions?.filter(({ kind }) => kind !== "stray") }).flatMap((line) => line.words);

// A word, or a token that no word has. If the word has gone, the one that is now in its place.
function selection(page = draft.page) {
  const lines = linesOf(page);
  const named = (word) => word.id === selected || word.token === selected;
  let line = lines.find((line) => line.id === selected || line.words.some(named));
  const missing = !line && tokensOf(page).some(({ id }) => id === selected);
  line ??= lines[Math.min(place[0], lines.length - 1)];
  const word = missing ? undefined : (line?.words.find(named) ?? line?.words[Math.min(place[1], line.words.length - 1)]);
  if (word) [selected, place] = [word.id, [lines.indexOf(line), line.words.indexOf(word)]];
  const region = page.regions?.find((region) => region.lines?.includes(line));
  return { page, lines, line, word, region, id: word?.id ?? (missing ? selected : undefined) };
}

function select(id) {
  [selected, trouble] = [id, ""];
  const { word } = selection();
  if (word) pageView.reveal(boxOf(word.outline));
  render();
}

function act(operation) {
  trouble = "";
  if (!given.locked) draft.add({ operation });
  if (operation.op === "confirm") nextDoubtful();
}

function nextDoubtful() {
  const words = textWords(draft.page);
  const from = words.findIndex(({ id }) => id === selected) + 1;
  const next = [...words.slice(from), ...words.slice(0, from)].find(doubtful) ?? words[from];
  if (next) select(next.id);
}

function nextMissing() {
  const { page, lines } = selection();
  const [tokens, written] = [tokensOf(page), new Set(textWords(page).map(({ token }) => token))];
  const from = tokens.findIndex(({ id }) => id === selected) + 1;
  const next = [...tokens.slice(from), ...tokens.slice(0, from)].find(({ id }) => !written.has(id));
  if (!next) return;
  const before = tokens.slice(0, tokens.indexOf(next)).findLast(({ id }) => written.has(id));
  place = [Math.max(lines.findIndex((line) => line.words.some(({ token }) => token && token === before?.id)), 0), 0];
  select(next.id);
}

// The arrows go as the eye does, whatever the direction of the text.
function step(code) {
  const { lines, line, word } = selection();
  if (!line) return;
  const x = boxOf((word ?? line).outline).x;
  const offset = (other) => boxOf(other.outline).x - x;
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[code];
  const words = sideways ? line.words.filter((other) => offset(other) * sideways > 0) : lines[lines.indexOf(line) + (code === "ArrowUp" ? -1 : 1)]?.words;
  const [nearest] = [...(words ?? [])].sort((a, b) => Math.abs(offset(a)) - Math.abs(offset(b)));
  if (nearest) select(nearest.id);
}

function render() {
  const { page, line, word, id } = selection();
  const tokens = new Map(tokensOf(page).map((token) => [token.id, token.text]));
  const textOf = (word) => word.written || tokens.get(word.token) || "";
  const shown = { selected, line, doubtful, textOf, strokes };
  const now = [draft.kept, draft.pending.length, draft.pending.at(-1), selected, strokes.size, innerWidth];
  if (now.some((value, index) => value !== drawn[index])) {
    drawn = now;
    drawPage(pageView, page, shown);
    drawLine(lineView, line, shown);
    if (page.prompt !== listed) renderPrompt(page);
    markPrompt(page);
    if (document.activeElement !== byId("written")) byId("written").value = word ? textOf(word) : (tokens.get(id) ?? "");
    byId("token").value = word?.token ?? "";
    byId("same-word").href = `${root.dataset.gallery}&word=${encodeURIComponent(word ? textOf(word) : "")}`;
    byId("same-line").href = `${root.dataset.gallery}&prompt_page=${root.dataset.promptPage}&row=${line?.prompt_line ?? 0}`;
    byId("doubtful").textContent = textWords(page).filter(doubtful).length;
  }
  Object.assign(byId("saving"), { textContent: byId("saving").dataset[draft.state], className: draft.state });
  renderMarks({ word, line });
}

function renderPrompt(page) {
  const rows = (page.prompt?.lines ?? []).map((tokens) => {
    const row = document.createElement("li");
    for (const { id, text } of tokens) {
      const span = row.appendChild(document.createElement("span"));
      [span.textContent, span.dataset.token] = [text, id];
      row.append(" ");
    }
    return row;
  });
  listed = page.prompt;
  byId("text").dir = page.direction;
  byId("text").replaceChildren(...rows);
  byId("token").replaceChildren(new Option("–", ""), ...tokensOf(page).map(({ id, text }) => new Option(text, id)));
}

function markPrompt(page) {
  const [text, words] = [byId("text"), new Map(textWords(page).map((word) => [word.token, word]))];
  for (const span of text.querySelectorAll("span")) {
    const word = words.get(span.dataset.token);
    const lit = [span.dataset.token, word?.id].includes(selected);
    if (lit && !span.matches(".lit")) text.scrollTop = span.offsetTop - text.offsetTop - text.clientHeight / 2;
    span.className = `${!word ? "missing" : doubtful(word) ? "doubtful" : statusOf(word)}${lit ? " lit" : ""}`;
  }
}

function renderMarks({ word, line } = selection()) {
  const { active, outline } = tools;
  const y = line ? boxOf(line.outline).y : 0;
  const points = draft.pending.map((own) => own.point ?? ("x" in own && [own.x, y]));
  for (const view of [pageView, lineView]) {
    view.mark([outline, ...draft.pending.map((own) => own.outline)].filter(Boolean), [active?.cursor, ...points].filter(Boolean));
  }
  root.classList.toggle("tool", Boolean(active));
  byId("hint").textContent = trouble || (active ? byId("hint").dataset[active.tool === "point" ? "point" : "box"] : "");
  byId("hint").className = trouble ? "wrong" : "";
  const attributes = Object.keys(line?.attributes ?? {}).filter((name) => line.attributes[name]);
  const pressed = [active?.name, word && `status-${statusOf(word)}`, `scratch-${word?.scratch}`, ...attributes.map((name) => `attribute-${name}`)];
  for (const button of root.querySelectorAll(".commands button")) button.setAttribute("aria-pressed", pressed.includes(button.dataset.command));
}

function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) => (dialog.onclose = () => done(dialog.returnValue)));
}

async function type(part, lines) {
  const tokens = new Map(tokensOf(draft.page).map(({ id, text }) => [id, text]));
  byId("typed").value = lines.map((line) => line.words.map((word) => word.written ?? tokens.get(word.token) ?? "").join(" ").trim()).join("\n").trim();
  if (await ask(byId("typing"))) act({ op: "type_text", id: part.id, text: byId("typed").value });
}

async function finish(action, prefer) {
  const refusal = await draft.finish(action, { seconds: Math.round(clock.seconds), ...(prefer && { prefer }) });
  if (refusal?.code === "conflict") {
    byId("clash").textContent = refusal.message;
    const choice = await ask(byId("conflict"));
    return choice && finish(action, choice);
  }
  trouble = refusal?.message ?? "";
  if (!refusal) clock.seconds = 0;
  if (!refusal && action === "verify") location.assign(root.dataset.next);
  render();
}

const centre = () => Object.values(pageView.box).slice(0, 2).map((start, axis) => start + pageView.box[axis + 2] / 2);
const near = ({ word }) => (word ? [boxOf(word.outline).x, boxOf(word.outline).y] : centre()).map(Math.round);
const OWN = {
  "next-doubtful": nextDoubtful,
  "next-missing": nextMissing,
  "undo": () => draft.add({ history: "undo" }),
  "redo": () => draft.add({ history: "redo" }),
  "save": () => finish("save"),
  "verify": () => finish("verify"),
  "help": () => byId("help").showModal(),
  "replay": () => replay(lineView, [...strokes.keys()]),
  "type-line": ({ line }) => line && type(line, [line]),
  "type-region": ({ region }) => region && type(region, region.lines),
  "zoom-in": (chosen) => pageView.zoom(1.5, near(chosen)),
  "zoom-out": (chosen) => pageView.zoom(1 / 1.5, near(chosen)),
  "zoom-fit": () => pageView.fit(),
  "outlines": () => root.classList.toggle("bare"),
};

root.addEventListener("click", ({ target }) => {
  if (target.dataset.token) select(target.dataset.token);
  const name = target.closest("[data-command]")?.dataset.command;
  if (!name) return;
  byId("line-view").focus({ preventScroll: true });
  const chosen = selection();
  if (OWN[name]) return OWN[name](chosen);
  const result = !given.locked && resultOf(name, chosen);
  if (result?.tool) tools.start(name, result, near(chosen));
  else if (result) act(result);
  renderMarks();
});

document.addEventListener("keydown", (event) => {
  if (event.target === byId("typed") && event.code === "Enter" && (event.ctrlKey || event.metaKey)) byId("typing").close("align");
  if (event.defaultPrevented || event.altKey || !event.code.startsWith("Arrow") || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  step(event.code);
});

function describe(values) {
  const { word } = selection();
  byId("line-view").focus({ preventScroll: true });
  if (word) act({ op: "describe", word: word.id, ...values });
}

byId("written").onfocus = ({ target }) => target.select();
byId("written").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  describe({ written: event.target.value });
};
byId("token").onchange = ({ target }) => describe({ token: target.value });

for (const kind of ["keydown", "pointerdown"]) {
  addEventListener(kind, ({ timeStamp }) => {
    clock.seconds += Math.min(timeStamp - clock.last, IDLE) / 1000;
    clock.last = timeStamp;
  }, true);
}
addEventListener("resize", render);

if (!selected) selected = textWords(draft.page).find(doubtful)?.id ?? "";
const written = linesOf(draft.page).flatMap((line) => line.outline);
if (written.length) pageView.frame(boxOf(written));
draft.send();
byId("line-view").focus({ preventScroll: true });
if (root.dataset.medium === "ink") {
  const ink = await (await fetch(`${root.dataset.api}strokes/`)).json();
  for (const { id, points } of ink.strokes) strokes.set(id, points);
  render();
}

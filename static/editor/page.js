// The page as the server sends it, in which a field that has its default is left out.

export const linesOf = (page) => (page.regions ?? []).flatMap((region) => region.lines ?? []);
export const tokensOf = (page) => page.prompt?.lines.flat() ?? [];
export const statusOf = (word) => word.status ?? "ok";

export function boxOf(outline) {
  const [xs, ys] = [0, 1].map((axis) => outline.map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { left, top, right, bottom, width: right - left, height: bottom - top, x: (left + right) / 2, y: (top + bottom) / 2 };
}

export function patched(page, patch) {
  const lines = new Map([...linesOf(page), ...(patch.lines ?? [])].map((line) => [line.id, line]));
  const regions = patch.regions.map((plan) => ({ ...plan, lines: plan.lines.map((id) => lines.get(id)) }));
  return { ...page, regions, prompt: patch.prompt ?? page.prompt };
}

// Lines that no patch has touched are the very same objects.
export function patchBetween(before, after) {
  const old = new Set(linesOf(before));
  const regions = (after.regions ?? []).map((region) => ({ kind: "text", ...region, lines: (region.lines ?? []).map((line) => line.id) }));
  const prompt = after.prompt ?? { lines: [], sentences: [], direction: after.direction };
  return { op: "patch", regions, lines: linesOf(after).filter((line) => !old.has(line)), ...(after.prompt !== before.prompt && { prompt }) };
}

// What an operation is sure to do, so that it shows at once. The server's answer takes its place.
export function foreseen(page, operation) {
  if (operation.op === "patch") return patched(page, operation);
  const { op, word: id, words, ...said } = operation;
  const vouched = new Set(words ?? (["describe", "pin", "move_boundary"].includes(op) ? [id] : []));
  const change = (word) => (vouched.has(word.id) ? { ...word, ...(op === "describe" && said), vouched_by: "person" } : word);
  const kept = ({ id }) => !(op === "delete" && id === operation.id);
  const changeLine = (line) => ({
    ...line,
    words: line.words.filter(kept).map(change),
    ...(op === "set_attribute" && line.id === said.line && { attributes: { ...line.attributes, [said.name]: said.value } }),
  });
  const regions = (page.regions ?? []).map((region) => ({
    ...region,
    lines: (region.lines ?? []).filter(kept).map(changeLine).filter((line) => line.words.length),
  }));
  return { ...page, regions };
}

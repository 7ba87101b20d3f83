// What each command does to the selection. One that needs a place names its tool: a point, a box or a lasso.

import { boxOf } from "./page.js";

const point = (make) => ({ tool: "point", make });
const box = (make) => ({ tool: "box", make });
const lasso = (make) => ({ tool: "lasso", make });
const after = (list, item) => list[list.indexOf(item) + 1]?.id;

// Each is given the selection, and gives an operation, a tool, or nothing if it does not apply.
const COMMANDS = {
  "confirm": ({ word }) => word && { op: "confirm", words: [word.id] },
  "confirm-line": ({ line }) => line && { op: "confirm", words: line.words.map(({ id }) => id) },
  "boundary": ({ word }) => word && point(([x]) => ({ op: "move_boundary", word: word.id, x })),
  "pin": ({ id }) => id && box((outline) => ({ op: "pin", word: id, outline })),
  "give": () => point((point) => ({ op: "give", point })),
  "take": ({ word }) => word && point((point) => ({ op: "give", point, word: word.id })),
  "clip": ({ word }) => word && box((outline) => ({ op: "give", outline, word: word.id })),
  "cut-stroke": () => point((point) => ({ op: "cut_stroke", point })),
  "split-word": ({ word }) => word && point(([x]) => ({ op: "split_word", word: word.id, x })),
  "merge-words": ({ word, line }) => word && after(line.words, word) && { op: "merge_words", word: word.id, other: after(line.words, word) },
  "add-word": ({ id, word }) => box((outline) => ({ op: "add_word", outline, token: word ? "" : (id ?? "") })),
  "reshape-word": ({ word }) => word && lasso((outline) => ({ op: "reshape", id: word.id, outline })),
  "delete-word": ({ word }) => word && { op: "delete", id: word.id },
  "word-earlier": ({ word }) => word && { op: "move", id: word.id, by: -1 },
  "word-later": ({ word }) => word && { op: "move", id: word.id, by: 1 },
  "characters": ({ word }) => word && { op: "cut_characters", word: word.id },
  "move-cut": ({ word }) => word?.characters?.length > 1 && point(([x]) => ({ op: "cut_characters", word: word.id, cuts: cutsWith(word, x) })),
  "missing": ({ word }) => word && { op: "describe", word: word.id, token: "" },
  "realign": ({ line }) => line && { op: "realign", line: line.id },
  "split-line": ({ word }) => word && { op: "split_line", word: word.id },
  "merge-lines": ({ line, lines }) => line && after(lines, line) && { op: "merge_lines", line: line.id, other: after(lines, line) },
  "add-line": () => box((outline) => ({ op: "add_line", outline })),
  "reshape-line": ({ line }) => line && lasso((outline) => ({ op: "reshape", id: line.id, outline })),
  "delete-line": ({ line }) => line && { op: "delete", id: line.id },
  "line-earlier": ({ line }) => line && { op: "move", id: line.id, by: -1 },
  "line-later": ({ line }) => line && { op: "move", id: line.id, by: 1 },
  "region-earlier": ({ region }) => region && { op: "move", id: region.id, by: -1 },
  "delete-region": ({ region }) => region && { op: "delete", id: region.id },
  "stray": () => box((outline) => ({ op: "add_region", outline, kind: "stray" })),
};

// These are named for their value too, as in status-typo.
const FAMILIES = {
  status: (status, { word }) => word && { op: "describe", word: word.id, status },
  scratch: (scratch, { word }) => word && { op: "describe", word: word.id, scratch: word.scratch === scratch ? "" : scratch },
  attribute: (name, { line }) => line && { op: "set_attribute", line: line.id, name, value: !line.attributes?.[name] },
  region: (kind) => box((outline) => ({ op: "add_region", outline, kind })),
};

function cutsWith(word, x) {
  const cuts = word.characters.map(({ outline }) => boxOf(outline).left).sort((a, b) => a - b).slice(1);
  const nearest = cuts.reduce((best, cut, index) => (Math.abs(cut - x) < Math.abs(cuts[best] - x) ? index : best), 0);
  return cuts.with(nearest, x);
}

export function resultOf(name, selection) {
  const [family, value] = name.split("-");
  return COMMANDS[name] ? COMMANDS[name](selection) : FAMILIES[family]?.(value, selection);
}

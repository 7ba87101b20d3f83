// Small aids on every page. Each page works without them.

const REFRESH = 1500; // ms

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => target.matches("[data-print]") && print());

// By the key's place and not its letter, so that an Arabic layout works too. A key that is held down decides nothing.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (typing && event.code === "Escape") event.target.blur();
  if (typing || event.defaultPrevented || event.repeat || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.code === "Enter" && event.target.matches("a, button, summary, input")) return;
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.shiftKey ? "Shift+" : "") + event.code;
  const control = document.querySelector(`[data-key~="${name}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("input[type=text], input[type=search], textarea, select") ? control.focus() : control.click();
});

// Keeps the part of a page that workers are still changing up to date.
async function refresh() {
  const live = document.querySelector("#live[data-busy]");
  if (!live) return;
  const text = await fetch(location.href).then((response) => response.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("#live");
  if (fresh) live.replaceWith(fresh);
  setTimeout(refresh, REFRESH);
}

setTimeout(refresh, REFRESH);

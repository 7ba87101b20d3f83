// The review screen: keys, zoom, and the link between a word's outline and its text.

const scan = document.querySelector(".scan");
const reason = document.querySelector("#id_reason");

for (const [id, style, whenPressed] of [["outlines", "bare", false], ["zoom", "zoomed", true]]) {
  const button = document.getElementById(id);
  button.addEventListener("click", () => {
    const pressed = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", pressed);
    scan.classList.toggle(style, pressed === whenPressed);
  });
}

document.addEventListener("pointerover", ({ target }) => {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!target.dataset?.token) return;
  for (const same of document.querySelectorAll(`[data-token="${CSS.escape(target.dataset.token)}"]`)) {
    same.classList.add("lit");
  }
});

for (const button of document.querySelectorAll("[data-needs-reason]")) {
  button.addEventListener("click", (event) => {
    if (reason.value.trim() || document.querySelector(".faults :checked")) return;
    event.preventDefault();
    reason.focus();
    reason.onkeydown = (key) => {
      if (key.key !== "Enter" || key.shiftKey) return;
      key.preventDefault();
      button.click();
    };
  });
}

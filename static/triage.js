// Turning a page, and dragging its corners.

const byId = (id) => document.getElementById(id);
const [paper, turns, given, toggle] = ["paper", "id_quarter_turns", "id_corners", "corners"].map(byId);
const handles = [...paper.querySelectorAll(".corner")];
const corners = JSON.parse(given.value || "null") ?? [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// From the screen's axes to those of the turned picture.
function unturned([x, y]) {
  for (let turn = 0; turn < turns.value; turn++) [x, y] = [y, -x];
  return [x, y];
}

function draw() {
  const shown = toggle?.getAttribute("aria-pressed") === "true";
  paper.style.rotate = `${90 * turns.value}deg`;
  handles.forEach((handle, index) => {
    handle.hidden = !shown;
    [handle.style.left, handle.style.top] = corners[index].map((share) => `${100 * share}%`);
  });
  paper.querySelector("polygon").setAttribute("points", shown ? corners.join(" ") : "");
  given.value = shown ? JSON.stringify(corners) : "";
}

handles.forEach((handle, index) => {
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = paper.getBoundingClientRect();
    const [x, y] = unturned([event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2]);
    corners[index] = [0.5 + x / paper.offsetWidth, 0.5 + y / paper.offsetHeight];
    draw();
  };
  handle.onkeydown = (event) => {
    if (!STEPS[event.code]) return;
    event.preventDefault();
    unturned(STEPS[event.code]).forEach((step, axis) => (corners[index][axis] += step * (event.shiftKey ? 0.03 : 0.004)));
    draw();
  };
});

turns.onchange = draw;
byId("type").onclick = () => byId("id_serial").focus();
byId("turn")?.addEventListener("click", () => {
  turns.value = (Number(turns.value) + 1) % 4;
  draw();
});
toggle?.addEventListener("click", () => {
  toggle.setAttribute("aria-pressed", toggle.getAttribute("aria-pressed") !== "true");
  draw();
  handles[0].focus();
});
toggle?.setAttribute("aria-pressed", Boolean(JSON.parse(given.value || "null")));
draw();

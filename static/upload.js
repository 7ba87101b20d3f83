// Sends files by the tus protocol, a piece at a time, and waits out a link that is down.

const PIECES = [256e3, 16e6]; // bytes: a piece grows while the link is quick, and shrinks when it is not
const QUICK = 3000; // ms for a piece
const STALLED = 120e3; // ms

const form = document.getElementById("upload");
const [button, progress, alert, list] = ["button", "progress", "[role=alert]", ".queue"].map((part) => form.querySelector(part));
const queue = [];
let piece = PIECES[0];
let receipt;

function add(files) {
  for (const file of files) {
    if (/^(\.|thumbs\.db$|desktop\.ini$)/i.test(file.name)) continue;
    const row = list.appendChild(document.createElement("li"));
    row.dir = "auto";
    row.textContent = file.name;
    queue.push({ file, row });
  }
}

async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((done) => entry.file(done))];
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((done) => reader.readEntries(done))).length; ) {
    for (const inner of some) files.push(...(await filesOf(inner)));
  }
  return files;
}

async function call(url, method, headers = {}, body = undefined) {
  for (let wait = 1000; ; wait = Math.min(2 * wait, 30e3)) {
    const token = document.cookie.match(/csrftoken=(\w+)/)?.[1];
    const options = { method, body, headers: { "Tus-Resumable": "1.0.0", "X-CSRFToken": token, ...headers } };
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(STALLED) }).catch(() => null);
    if (response?.ok || (response?.status === 409 && method === "PATCH")) {
      alert.textContent = "";
      return response;
    }
    if (response && response.status < 500 && ![401, 429].includes(response.status)) {
      throw new Error((await response.json().catch(() => ({}))).message ?? response.statusText);
    }
    alert.textContent = response?.status === 401 ? form.dataset.signedOut : form.dataset.waiting;
    await new Promise((done) => setTimeout(done, wait));
    if (body) return null; // the server is asked what it has, and the piece is cut anew
  }
}

const base64 = (text) => btoa(String.fromCharCode(...new TextEncoder().encode(text)));

async function send(file) {
  const given = { filename: file.name, upload: receipt, fingerprint: `${file.lastModified}` };
  const metadata = Object.entries(given).map(([key, value]) => `${key} ${base64(value)}`);
  let state = await call("/api/v1/transfers/", "POST", { "Upload-Length": file.size, "Upload-Metadata": metadata.join() });
  const url = new URL(state.headers.get("Location")).pathname;
  const before = progress.value;
  for (let offset; (offset = Number(state.headers.get("Upload-Offset"))) < file.size; ) {
    progress.value = before + offset;
    const [start, bytes] = [performance.now(), await file.slice(offset, offset + piece).arrayBuffer()];
    state = await call(url, "PATCH", { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" }, bytes);
    const quick = state && performance.now() - start < QUICK;
    piece = quick ? Math.min(2 * piece, PIECES[1]) : Math.max(piece / 4, PIECES[0]);
    if (!state?.ok) state = await call(url, "HEAD");
  }
  progress.value = before + file.size;
}

form.addEventListener("change", ({ target }) => {
  add(target.files);
  target.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  const items = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  for (const [entry, file] of items) add(entry ? await filesOf(entry) : file ? [file] : []);
});
addEventListener("beforeunload", (event) => queue.length && event.preventDefault());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!queue.length) return form.querySelector("#files").click();
  button.disabled = true;
  Object.assign(progress, { hidden: false, max: queue.reduce((sum, { file }) => sum + file.size, 1), value: 0 });
  try {
    receipt ??= `${(await (await call("/api/v1/uploads/open/", "POST")).json()).id}`;
    while (queue.length) {
      await send(queue[0].file);
      queue.shift().row.className = "sent";
    }
    location.assign(`${location.pathname}${receipt}/`);
  } catch (error) {
    const failed = receipt && queue.shift(); // so that the others can still go
    if (failed) failed.row.className = "wrong";
    alert.textContent = failed ? `${failed.file.name}: ${error.message}` : error.message;
    button.disabled = false;
  }
});

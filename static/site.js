// Small aids on every page. Each page works without them.

const REFRESH = 1500; // ms

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if (form.dataset.upload) {
    event.preventDefault();
    upload(form);
  }
});

// Shows progress, and keeps the chosen files if the link fails.
function upload(form) {
  const [button, progress, alert] = ["button", "progress", "[role=alert]"].map((part) => form.querySelector(part));
  const request = new XMLHttpRequest();
  request.upload.onprogress = (sent) => (progress.value = sent.loaded / sent.total);
  request.onloadend = () => {
    if (request.status === 200) {
      location.assign(request.responseURL);
      return;
    }
    button.disabled = false;
    progress.hidden = true;
    alert.textContent = [400, 413].includes(request.status) ? form.dataset.tooLarge : form.dataset.upload;
  };
  button.disabled = true;
  progress.hidden = false;
  alert.textContent = "";
  request.open("POST", form.action);
  request.send(new FormData(form));
}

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

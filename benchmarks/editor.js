// What `python -m benchmarks.load editor` measures in a page of the editor.
async () => {
  const press = (code) => document.querySelector(`[data-key~="${code}"]`).click();
  const loads = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
  const figures = {
    "ms until it is usable, with no prefetch": Math.max(...loads.map((own) => own.domContentLoadedEventEnd ?? own.responseEnd)),
    "kB moved": loads.reduce((sum, own) => sum + own.transferSize, 0) / 1000,
  };
  const settled = async () => { while (document.querySelector("#saving.sending")) await new Promise((go) => setTimeout(go)); };
  let start = performance.now();
  press("Digit4");
  document.body.getBoundingClientRect();
  figures["ms until an edit is laid out"] = performance.now() - start;
  await settled();
  press("KeyB");
  start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { code: "Enter", bubbles: true, cancelable: true }));
  await settled();
  return { ...figures, "ms until a line is aligned again": performance.now() - start };
}

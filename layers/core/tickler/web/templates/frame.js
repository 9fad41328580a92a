// Runs in a generated page's frame, before the page's own scripts.
(() => {
  // No Content-Security-Policy covers WebRTC.
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;

  let kept = {};
  try {
    kept = Object(JSON.parse(document.currentScript.dataset.state));
  } catch {}
  const keep = (state) => parent.postMessage(JSON.stringify((kept = state)), "*");
  window.tickler = { state: kept.value ?? null, save: (value) => keep({ value: value ?? null }) };

  // A page that saves nothing of its own has its fields kept, in the order that it has them.
  const fields = () => [...document.querySelectorAll("textarea, select, input:not([type=password], [type=file])")];
  const property = (field) => (["checkbox", "radio"].includes(field.type) ? "checked" : "value");
  addEventListener("load", () => {
    const values = kept.fields ?? [];
    values.forEach((value, at) => {
      const field = fields()[at];
      if (!field || field[property(field)] === value) return;
      field[property(field)] = value;
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    });
    const current = () => fields().map((field) => field[property(field)]);
    let last = JSON.stringify(current());
    const keepFields = () => {
      const now = JSON.stringify(current());
      if (now !== last && !("value" in kept)) keep({ fields: current() });
      last = now;
    };
    // A click may be on the page's own "clear all". The time-out lets its handlers run first.
    for (const type of ["input", "change", "click"]) addEventListener(type, () => setTimeout(keepFields), true);
  });
})();

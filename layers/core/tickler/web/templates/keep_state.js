// Stores what the frame hands over, one request at a time, and says so if that fails.
(() => {
  const script = document.currentScript;
  const limit = Number(script.dataset.limit);
  let revision = script.dataset.revision;
  let unsent = null;
  let isSending = false;
  const say = (text) => (document.getElementById("trouble").textContent = text);
  const reasons = {
    404: "Not saved: this link no longer works.",
    409: "Not saved: this page was changed somewhere else. Reload it to see that.",
  };

  async function send() {
    isSending = true;
    while (unsent !== null) {
      const body = new URLSearchParams({ state: unsent, revision });
      unsent = null;
      const answer = await fetch(location.pathname, { method: "PUT", body, keepalive: true }).catch(() => null);
      if (answer?.ok) revision = await answer.text().catch(() => revision);
      say(answer?.ok ? "" : (reasons[answer?.status] ?? "Not saved. Your next change will try again."));
    }
    isSending = false;
  }

  addEventListener("message", ({ source, data }) => {
    if (source !== frames[0] || typeof data !== "string") return;
    if (new Blob([data]).size > limit) return say(`Not saved: a page can keep ${limit / 1000} kB.`);
    unsent = data;
    if (!isSending) send();
  });
})();

// The portal inside the operator's own page. It runs before the first paint, so that a dark host shows no white flash.
// Only an origin in PORTAL_FRAME_ANCESTORS can be the parent, and the messages hold nothing private.
if (parent !== window) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const tell = (type, details) => parent.postMessage({ type, ...details }, "*");
  root.dataset.framed = "";

  // The frame may be refused any storage, so its name carries the host's theme from one page to the next.
  const showTheme = () => {
    const ofHost = /^theme:(dark|light)$/.exec(window.name)?.[1];
    root.dataset.bsTheme = ofHost ?? (system.matches ? "dark" : "light");
  };
  showTheme();
  system.addEventListener("change", showTheme);
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== "portal:theme") return;
    window.name = `theme:${data.theme}`;
    showTheme();
  });
  tell("portal:ready");

  addEventListener("DOMContentLoaded", () => {
    const tellHeight = () => tell("portal:height", { height: Math.ceil(document.body.getBoundingClientRect().height) });
    new ResizeObserver(tellHeight).observe(document.body);
  });

  // The middle of a tall frame may be out of view, so a dialog opens beside the button that was pressed.
  let pressedAt = 0;
  addEventListener("submit", ({ submitter }) => (pressedAt = submitter?.getBoundingClientRect().top ?? 0), true);
  addEventListener("show.bs.modal", () => {
    root.style.setProperty("--dialog-top", `${Math.max(16, Math.min(pressedAt - 80, innerHeight - 240))}px`);
  });
}

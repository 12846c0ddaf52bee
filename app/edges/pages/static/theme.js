// Chooses light or dark. It runs before the first paint, so that a dark page never flashes white.
// A framed page keeps the theme that the server gave it, and its browser may refuse it any storage.
if (!("framed" in document.documentElement.dataset)) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const ofSystem = () => (system.matches ? "dark" : "light");
  const show = (theme) => (document.documentElement.dataset.bsTheme = theme);
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // The browser blocks storage, so a choice lasts only for this page.
    }
  };
  const showChosen = () => show(withStorage((storage) => storage.getItem("theme")) ?? ofSystem());
  showChosen();
  system.addEventListener("change", showChosen);
  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-switch-theme]")) return;
    const other = show(document.documentElement.dataset.bsTheme === "dark" ? "light" : "dark");
    withStorage((storage) => (other === ofSystem() ? storage.removeItem("theme") : storage.setItem("theme", other)));
  });
}

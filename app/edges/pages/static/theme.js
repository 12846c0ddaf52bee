// Runs before the first paint, so that a dark page never flashes white.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const ofSystem = () => (system.matches ? "dark" : "light");
  const apply = () => (document.documentElement.dataset.bsTheme = localStorage.getItem("theme") ?? ofSystem());
  apply();
  system.addEventListener("change", apply);
  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-switch-theme]")) return;
    const other = document.documentElement.dataset.bsTheme === "dark" ? "light" : "dark";
    if (other === ofSystem()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", other);
    apply();
  });
}

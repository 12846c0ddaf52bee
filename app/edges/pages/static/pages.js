// Conveniences for forms. Every page works without them.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Enter would press the form's first button, which saves.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.dataset?.enter) return;
  event.preventDefault();
  one(event.target.dataset.enter).click();
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !one("#search")) return;
  if (event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  one("#search").focus();
  one("#search").select();
});

function reflectChoices() {
  for (const group of all("[data-protocol]")) group.hidden = !group.dataset.protocol.split(" ").includes(one("#protocol").value);
  const hasType = (names) => names.split(" ").includes(one("[name='destination.type']").value);
  for (const group of all("[data-destination]")) group.hidden = !hasType(group.dataset.destination);
  for (const group of all("[data-batch]")) group.hidden = !one("#is_batched").checked && !hasType(group.dataset.batch);
  for (const group of all("[data-auth-type]")) group.hidden = group.dataset.authType !== one("[name='auth.type']").value;
}
addEventListener("change", reflectChoices);
addEventListener("pageshow", reflectChoices);
reflectChoices();

one("[aria-invalid]")?.focus();

// Reloading a page that shows a new secret must not make another.
const shownOnce = one("[data-reload-as]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadAs);

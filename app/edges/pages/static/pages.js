// Conveniences only: every page works without them.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Ask before a button with data-confirm acts.
let asking = null;
addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button?.dataset.confirm || button === asking) return;
  event.preventDefault();
  asking = button;
  one("#confirm-text").textContent = button.dataset.confirm;
  one("#confirm-yes").textContent = button.textContent;
  bootstrap.Modal.getOrCreateInstance("#confirm").show();
});
one("#confirm-yes").addEventListener("click", () => {
  asking?.form.requestSubmit(asking);
  bootstrap.Modal.getInstance("#confirm").hide();
});
one("#confirm").addEventListener("hidden.bs.modal", () => {
  asking?.focus();
  asking = null;
});

addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  const field = document.getElementById(target.dataset.copy);
  field.select();
  // Browsers offer the clipboard API only over HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  target.textContent = "Copied";
});

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || !one("#search")) return;
  if (event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  one("#search").focus();
  one("#search").select();
});

function reflectChoices(event) {
  if (event?.target.matches("[data-select-all]")) {
    for (const box of all("[name=ids]")) box.checked = event.target.checked;
  }
  for (const button of all("[data-needs-selection]")) button.disabled = !one("[name=ids]:checked");
  for (const group of all("[data-protocol]")) group.hidden = group.dataset.protocol !== one("#protocol").value;
  for (const group of all("[data-auth-type]")) group.hidden = group.dataset.authType !== one("[name='auth.type']").value;
}
addEventListener("change", reflectChoices);
addEventListener("pageshow", () => reflectChoices());
reflectChoices();

one("[aria-invalid]")?.focus();

// Reloading a page that shows a new secret must not make another.
const shownOnce = one("[data-reload-as]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.reloadAs);

function replaceLive(old, fresh) {
  for (const details of all("details[id]", old)) {
    one(`#${CSS.escape(details.id)}`, fresh)?.toggleAttribute("open", details.open);
  }
  const identify = (node) => [node.textContent, node.href, node.form?.action].join();
  const focused = old.contains(document.activeElement) && identify(document.activeElement);
  old.replaceWith(fresh);
  if (focused) all("a, button, summary, pre", fresh).find((node) => identify(node) === focused)?.focus({ preventScroll: true });
}

async function keepLive() {
  const isBusy = () => document.hidden || asking || !getSelection().isCollapsed;
  while (one("#live")?.dataset.seconds) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * one("#live").dataset.seconds));
    if (isBusy()) continue;
    const response = await fetch(location.href, { headers: { "X-Live": "1" } }).catch(() => null);
    if (!response || response.status >= 500) continue;
    const fresh = one("#live", new DOMParser().parseFromString(await response.text(), "text/html"));
    if (!fresh) return location.reload();
    if (!isBusy()) replaceLive(one("#live"), fresh);
  }
}
keepLive();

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

function reflectChoices(event) {
  if (event?.target.matches("[data-select-all]")) {
    for (const box of all("[name=ids]")) box.checked = event.target.checked;
  }
  for (const button of all("[data-needs-selection]")) button.disabled = !one("[name=ids]:checked");
  for (const group of all("[data-protocol]")) group.hidden = !group.dataset.protocol.split(" ").includes(one("#protocol").value);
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
  const twinOf = (node) => one(`#${CSS.escape(node.id)}`, fresh);
  for (const details of all("details[id]", old)) twinOf(details)?.toggleAttribute("open", details.open);
  for (const box of all("input[id]:checked", old)) twinOf(box)?.toggleAttribute("checked", true);
  const identify = (node) => [node.id, node.textContent, node.href, node.form?.action].join();
  const focused = old.contains(document.activeElement) && identify(document.activeElement);
  const placeOf = (node) => [node.closest("[id]")?.id, node.matches("pre") ? node.textContent : node.className].join();
  const scrollers = (root) => all("pre, .table-responsive", root);
  const scrolled = new Map(scrollers(old).map((node) => [placeOf(node), [node.scrollLeft, node.scrollTop]]));
  old.replaceWith(fresh);
  for (const node of scrollers(fresh)) node.scrollTo(...(scrolled.get(placeOf(node)) ?? [0, 0]));
  if (focused) all("a, button, input, summary, pre", fresh).find((node) => identify(node) === focused)?.focus({ preventScroll: true });
}

let isPressing = false;
addEventListener("pointerdown", () => (isPressing = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isPressing = false));

async function keepLive() {
  const isBusy = () => document.hidden || asking || isPressing || !getSelection().isCollapsed;
  for (let moving; (moving = one("[data-live][data-seconds]")); ) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * moving.dataset.seconds));
    if (isBusy()) continue;
    const response = await fetch(moving.dataset.url ?? location.href, { headers: { "X-Live": "1" } }).catch(() => null);
    if (!response || response.status >= 500) continue;
    const fresh = all("[data-live]", new DOMParser().parseFromString(await response.text(), "text/html"));
    if (fresh.length !== all("[data-live]").length) return void (one("#stale").hidden = false);
    if (isBusy()) continue;
    const position = [scrollX, scrollY];
    all("[data-live]").forEach((old, place) => replaceLive(old, fresh[place]));
    scrollTo(...position);
    reflectChoices();
  }
}
keepLive();

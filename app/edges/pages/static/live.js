// Reads the parts with data-live again, for as long as one of them has data-seconds, and says when that fails.
const MAX_WAIT_MILLISECONDS = 15_000;
const FOCUSABLE = "a, button, input, summary, [tabindex]";
const SCROLLABLE = "pre, .table-responsive";
const PER_RENDERING = ["csrf_token", "once"];

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Two controls have the same identity only if they do the same thing to the same object.
function identityOf(node) {
  const place = [node.tagName, node.closest("[id]")?.id];
  if (!node.matches("button")) return JSON.stringify([...place, node.getAttribute("href")]);
  const fields = all("input[type=hidden]", node.form ?? node).filter(({ name }) => !PER_RENDERING.includes(name));
  const actions = [node.form?.getAttribute("action"), node.getAttribute("formaction")];
  const posted = [node, ...fields].map(({ name, value }) => [name, value]);
  return JSON.stringify([...place, node.title || node.textContent, actions, posted]);
}

// Returns a function that finds, in `fresh`, the element that stands for one in `old`.
function matchUp(selector, old, fresh) {
  const [before, after] = [old, fresh].map((root) => Map.groupBy(all(selector, root), identityOf));
  return (node) => {
    const identity = identityOf(node);
    return after.get(identity)?.[before.get(identity)?.indexOf(node)];
  };
}

function replace(old, fresh) {
  for (const details of all("details[id]", old)) one(`#${CSS.escape(details.id)}`, fresh)?.toggleAttribute("open", details.open);
  // If the focused control is gone, the focus goes to the whole part, where Enter does nothing.
  const focused = document.activeElement;
  const toFocus = old.contains(focused) && (matchUp(FOCUSABLE, old, fresh)(focused) ?? fresh);
  const twinOf = matchUp(SCROLLABLE, old, fresh);
  const scrolled = all(SCROLLABLE, old).map((node) => [twinOf(node), node.scrollLeft, node.scrollTop]);
  old.replaceWith(fresh);
  for (const [node, left, top] of scrolled) node?.scrollTo(left, top);
  if (toFocus === fresh) fresh.tabIndex = -1;
  if (toFocus) toFocus.focus({ preventScroll: true });
}

let isPressing = false;
addEventListener("pointerdown", () => (isPressing = true));
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => (isPressing = false));

// Nothing may move while the user presses something, answers a question, or has selected text or rows.
const isInUse = () => isPressing || one(".modal.show, [data-live] [name=ids]:checked") || !getSelection().isCollapsed;

function markStale(noticeId) {
  for (const notice of all("#unreachable, #stale")) notice.hidden = notice.id !== noticeId;
  document.body.classList.toggle("is-stale", noticeId !== null);
}

// Returns null if the server cannot answer just now.
async function read(url) {
  try {
    const response = await fetch(url, { headers: { "X-Live": "1" }, signal: AbortSignal.timeout(MAX_WAIT_MILLISECONDS) });
    if (response.status >= 500 || response.status === 429) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

function show(page) {
  const position = [scrollX, scrollY];
  const fresh = all("[data-live]", page);
  all("[data-live]").forEach((old, place) => replace(old, fresh[place]));
  one("#unreachable").replaceWith(one("#unreachable", page));
  scrollTo(...position);
  dispatchEvent(new Event("refreshed"));
}

async function keepLive() {
  for (let moving; (moving = one("[data-live][data-seconds]")); ) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * moving.dataset.seconds));
    if (document.hidden) continue;
    const page = await read(moving.dataset.url ?? location.href);
    // Another page has come instead, as when the sign-in has run out.
    if (page && all("[data-live]", page).length !== all("[data-live]").length) return markStale("stale");
    markStale(page ? null : "unreachable");
    if (page && !isInUse()) show(page);
  }
}
keepLive();

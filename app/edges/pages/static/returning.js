// When the page's link ends, load the page again, which the server answers with a redirect to the link's return_url.
const CHECK_MILLISECONDS = 10_000;
const { stateUrl, homeUrl, secondsLeft } = document.querySelector("script[data-state-url]").dataset;

// What the user has typed is kept when they submit it, and a secret that is shown once must stay in view.
let mustStay = Boolean(document.querySelector("[data-reload-as], [aria-invalid]"));
addEventListener("input", ({ target }) => (mustStay ||= Boolean(target.form?.elements.shown)));

async function leaveIfEnded() {
  if (document.hidden || mustStay) return;
  const response = await fetch(stateUrl, { headers: { "X-Live": "1" } }).catch(() => null);
  if (response?.status !== 401) return;
  mustStay = true;
  location.replace(homeUrl);
}

setInterval(leaveIfEnded, CHECK_MILLISECONDS);
if (secondsLeft < 86_400) setTimeout(leaveIfEnded, 1000 * secondsLeft);
document.addEventListener("visibilitychange", leaveIfEnded);

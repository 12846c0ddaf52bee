// Asks before a button with data-confirm acts.
const dialog = document.getElementById("confirm");
const yes = document.getElementById("confirm-yes");
let asking = null;

addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button?.dataset.confirm || button === asking) return;
  event.preventDefault();
  asking = button;
  // The dialog names what the button is about: the nearest data-subject, or else the subject of the whole page.
  const subject = button.closest("[data-subject]")?.dataset.subject ?? document.querySelector("h1").textContent;
  document.getElementById("confirm-subject").textContent = subject;
  document.getElementById("confirm-text").textContent = button.dataset.confirm;
  yes.textContent = button.textContent;
  bootstrap.Modal.getOrCreateInstance(dialog).show();
});

yes.addEventListener("click", () => {
  asking?.form.requestSubmit(asking);
  bootstrap.Modal.getInstance(dialog).hide();
});

dialog.addEventListener("hidden.bs.modal", () => {
  asking?.focus();
  asking = null;
});

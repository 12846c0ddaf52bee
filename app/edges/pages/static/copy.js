// A button with data-copy copies the element with that id. If it names none, it copies its data-text, or else the
// element before it. Its label then changes for a moment to the page's word for "Copied".
const LABEL_MILLISECONDS = 2000;

// Browsers offer the clipboard API only over HTTPS and on localhost, and in a frame only if its parent allows it.
function copyByCommand(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return isCopied;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = button.dataset.copy ? document.getElementById(button.dataset.copy) : button.previousElementSibling;
  source?.select?.();
  if (!(await copy(button.dataset.text ?? source.value ?? source.textContent))) return;
  if (button.classList.contains("is-copied")) return;
  const label = button.querySelector(".visually-hidden") ?? button;
  const words = label.textContent;
  label.textContent = document.body.dataset.copied;
  button.classList.add("is-copied");
  setTimeout(() => {
    label.textContent = words;
    button.classList.remove("is-copied");
  }, LABEL_MILLISECONDS);
});

// The bookmarklet is for dragging. This page's policy would stop a click on it without a word.
document.getElementById("bookmarklet").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("drag-it").hidden = false;
});

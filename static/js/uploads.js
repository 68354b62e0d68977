// The server drops a request with too many files before any page can say why.
for (const field of document.querySelectorAll("input[data-most]")) {
  field.addEventListener("change", () => {
    const most = Number(field.dataset.most);
    field.setCustomValidity(field.files.length > most ? `Choose up to ${most} files at a time.` : "");
  });
}

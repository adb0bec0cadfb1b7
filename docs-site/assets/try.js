// On a record's page, takes a file and hands it to the workbench's program, which is loaded only then.
/* global all, one */
for (const panel of all("#uiTry")) {
  const picker = /** @type {HTMLInputElement} */ (one("#uiTry input"));
  const status = one("#uiTry p");
  /** @param {File} [file] */
  const show = async (file) => {
    if (!file) return;
    status.textContent = `Reading ${file.name}…`;
    try {
      const { root, format } = document.body.dataset;
      const { showRecords } = await import(new URL(`${root}workbench/record.js`, location.href).href);
      await showRecords(file, format, panel.dataset.record, status);
    } catch (error) {
      const isInFolder = location.protocol === "file:";
      status.textContent = isInFolder ? "Browsers run this only from a web server." : /** @type {Error} */ (error).message;
    }
  };
  picker.onchange = () => show(picker.files?.[0]);
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    show(event.dataTransfer.files[0]);
  });
}

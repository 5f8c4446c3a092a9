// Marking by keyboard, and a results page that does not refresh under its reader's hands.

const marking = document.getElementById("marking");

marking?.addEventListener("change", ({ target }) => {
  if (target.dataset.points) marking.elements.points.value = target.dataset.points;
});

marking?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    marking.requestSubmit();
  }
  // By the key's place, since French and Czech keyboards need Shift for digits. In the comment, Alt types braces.
  const digit = event.altKey && event.target.name !== "comment" && !event.ctrlKey && /^Digit([1-9])$/.exec(event.code);
  const comment = digit && marking.querySelectorAll("[data-points]")[digit[1] - 1];
  if (comment) {
    event.preventDefault();
    comment.click();
  }
});

const live = document.getElementById("live");
const refreshing = document.getElementById("refreshing");

if (refreshing) refreshing.closest("label").hidden = false;

live?.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden || !refreshing.checked || live.querySelector(":focus-visible")) event.preventDefault();
});

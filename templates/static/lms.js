// Takes the picked sets back to the platform. Without it, the form's button does.
document.querySelector("[data-send-at-once]").submit();

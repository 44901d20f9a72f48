// Says so when a script or a style does not arrive. It is no module, and imports nothing, since it
// has to be listening before the rest is asked for, and has to work without it.

addEventListener(
  "error",
  ({ target }) => {
    if (!(target instanceof Element && target.matches("script, link[rel=stylesheet]"))) return;
    if (document.readyState !== "loading") showLoadFailure();
    else document.addEventListener("readystatechange", showLoadFailure, { once: true });
  },
  { capture: true },
);

function showLoadFailure() {
  const template = document.getElementById("load-failure");
  // An earlier failure has used it up.
  if (!(template instanceof HTMLTemplateElement)) return;
  template.content.querySelector("button")?.addEventListener("click", () => location.reload());
  template.replaceWith(template.content);
  document.getElementById("starting")?.remove();
}

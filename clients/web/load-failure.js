// Says so when a script, a style or the words do not arrive, and loads the page again when it can.
// It is part of the page itself, since it has to work when nothing else has come.

{
  const RETRY_INTERVAL = 5_000;

  const show = () => {
    const template = document.getElementById("load-failure");
    // An earlier failure has used it up.
    if (!(template instanceof HTMLTemplateElement)) return;
    template.content.querySelector("button")?.addEventListener("click", () => location.reload());
    template.replaceWith(template.content);
    document.getElementById("app")?.remove();
    // With no connection, a reload would put the browser's own error page in place of this one.
    const reloadIfUp = () =>
      fetch("healthz").then(
        ({ ok }) => ok && location.reload(),
        () => {},
      );
    setInterval(reloadIfUp, RETRY_INTERVAL * (1 + Math.random()));
  };

  const showSoon = () => {
    if (document.readyState !== "loading") show();
    else document.addEventListener("readystatechange", show, { once: true });
  };

  addEventListener("load-failure", showSoon);
  addEventListener(
    "error",
    ({ target }) =>
      target instanceof Element && target.matches("script, [rel=stylesheet]") && showSoon(),
    { capture: true },
  );
}

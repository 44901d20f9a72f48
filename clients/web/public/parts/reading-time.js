// Keeps a question's answers from a tap or a key that was meant for whatever was there before.

/** Longer than the gap in a slow double tap, and shorter than any question takes to read. */
const READING_TIME = 700;

/**
 * The buttons in `answers` work once they have been on screen, and left alone, for a moment. A
 * press that began before then never counts, however long it is held.
 * @param {HTMLElement} answers
 */
export function allowTimeToRead(answers) {
  const buttons = [...answers.querySelectorAll("button")];
  let readTime = Infinity;
  let isPressEarly = false;
  let timer = 0;

  function wait() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      readTime = performance.now();
      for (const button of buttons) button.removeAttribute("aria-disabled");
    }, READING_TIME);
  }

  /** @param {KeyboardEvent | PointerEvent} event */
  function onPress(event) {
    const isKey = event instanceof KeyboardEvent;
    if (isKey && event.key !== "Enter" && event.key !== " ") return;
    // A busy page hears of a press late, so what counts is when it was made.
    isPressEarly = event.timeStamp < readTime || (isKey && event.repeat);
    if (readTime === Infinity) wait();
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    if (isPressEarly || event.timeStamp < readTime) event.stopPropagation();
    isPressEarly = false;
  }

  for (const button of buttons) button.setAttribute("aria-disabled", "true");
  answers.addEventListener("pointerdown", onPress, { capture: true });
  answers.addEventListener("keydown", onPress, { capture: true });
  answers.addEventListener("click", onClick, { capture: true });
  // A tab that is hidden draws no frame.
  requestAnimationFrame(wait);
  return answers;
}

// What `BrowserTab` asks of the browser.

function focusIfLost(id, scroll) {
  // It waits for a frame, because a new page is scrolled to its top then.
  requestAnimationFrame(() => {
    const element = getHtmlElement(id);
    if (!element || document.activeElement !== document.body) return;
    const target = element.querySelector("a, button, input") ?? element;
    target.focus({ preventScroll: !scroll });
  });
}

function typedText(id) {
  const field = getElement(id);
  return field?.editor?.state.doc.toString() ?? field?.inputValue ?? null;
}

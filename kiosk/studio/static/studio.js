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

const REPLY_MILLISECONDS = 3000;
const storedKeys = (start) => Object.keys(localStorage).filter((key) => key.startsWith(start));
const leftUnsent = storedKeys("unsent ");

// A dead connection can look alive for minutes, so each event asks for a reply. Typed text is kept
// in the browser until the reply comes, and the page is covered if that is late.
function watchReplies() {
  const emit = socket.emit.bind(socket);
  const cover = document.getElementById("popup");
  socket.emit = (name, message, ...rest) => {
    if (name !== "event") return emit(name, message, ...rest);
    const key = `unsent ${clientId} ${message.id}`;
    const [text, connection] = [typedText(message.id), socket.id];
    if (text) localStorage[key] = text;
    const late = setTimeout(() => {
      if (socket.id === connection) cover.ariaHidden = false;
    }, REPLY_MILLISECONDS);
    return emit(name, message, () => {
      clearTimeout(late);
      cover.ariaHidden = true;
      if (!text || localStorage[key] === text) delete localStorage[key];
    });
  };
}

// The texts that got no reply, on this page or before it was loaded.
function takeUnsent() {
  const keys = [...leftUnsent, ...storedKeys(`unsent ${clientId} `)];
  const texts = keys.map((key) => localStorage[key]).filter(Boolean);
  for (const key of keys) delete localStorage[key];
  return texts;
}

// A field sends its text after a pause, or on "change". Leaving the page must not wait for a pause.
for (const name of ["popstate", "beforeunload", "visibilitychange"]) {
  const send = () => document.activeElement?.dispatchEvent(new Event("change", { bubbles: true }));
  addEventListener(name, send, true);
}

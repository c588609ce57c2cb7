// What both pages do: make elements, listen to keys, and keep their place in the address.

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Strings become text, never markup.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Lets buttons, by their ids, and keys do things. A text field keeps the keys that edit it.
 * @param {[button: string | null, key: string, action: () => void][]} actions
 * @param {() => boolean} isListening
 */
export function bind(actions, isListening = () => true) {
  for (const [button, , action] of actions) if (button) part(button).onclick = action;
  document.onkeydown = (event) => {
    const action = actions.find(([, key]) => key.toLowerCase() === event.key.toLowerCase())?.[2];
    const isInText = event.target instanceof HTMLInputElement && event.target.type !== "range";
    const isTaken = (isInText && !/Escape|ArrowUp|ArrowDown/.test(event.key)) || !isListening();
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };
}

/**
 * Opens the place that the address names: now, and after Back, Forward or a link.
 * @param {(place: URLSearchParams) => void} open
 */
export function followAddress(open) {
  // A frame without an address of its own is told its first place by its name.
  const first = location.protocol === "about:" ? window.name : "";
  const read = () => open(new URLSearchParams(location.hash.slice(1) || first));
  addEventListener("popstate", () => {
    // What was put off belongs to the entry that has been left.
    clearTimeout(postponed?.timer);
    postponed = null;
    read();
  });
  read();
}

/** Browsers refuse to change the address much more often, as a held key would have them do. */
const [MOST_CHANGES, PERIOD, PAUSE] = [30, 5000, 300];
let recentChanges = 0;
/** @type {{timer: ReturnType<typeof setTimeout>, write: () => void} | null} */
let postponed = null;

/**
 * @param {Record<string, string | number>} place
 * @param {boolean} isJump Whether Back is to return to the place before. Single steps would bury it.
 */
export function setAddress(place, isJump = false) {
  const hash = String(new URLSearchParams(Object.entries(place).map((pair) => pair.map(String))));
  const url = `${location.href.split("#")[0]}#${hash}`;
  const write = () => {
    postponed = null;
    if (url !== location.href) history[isJump ? "pushState" : "replaceState"](null, "", url);
    if (parent !== window) parent.postMessage({ place: hash }, "*");
    recentChanges++;
    setTimeout(() => recentChanges--, PERIOD);
  };
  clearTimeout(postponed?.timer);
  if (isJump) postponed?.write();
  if (isJump || recentChanges < MOST_CHANGES) write();
  else postponed = { timer: setTimeout(write, PAUSE), write };
}

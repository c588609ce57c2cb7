export function find<T extends HTMLElement = HTMLElement>(parent: ParentNode, selector: string): T {
  const found = parent.querySelector<T>(selector);
  if (!found) throw new Error(`the page lacks ${selector}`);
  return found;
}

export function button(parent: ParentNode, name: string): HTMLButtonElement {
  return find(parent, `button[name="${name}"]`);
}

export function onClicks(parent: ParentNode, actions: Record<string, () => void>): void {
  for (const [name, action] of Object.entries(actions)) button(parent, name).onclick = action;
}

/** Strings go in as text, never as markup. */
export function element(
  tag: string,
  className: string,
  ...content: (Node | string)[]
): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

export function fill(parent: HTMLElement, template: string): HTMLElement {
  parent.append(find<HTMLTemplateElement>(document, template).content.cloneNode(true));
  return parent;
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a failure that is of no one view. */
export function alertOf(error: unknown): void {
  find(document, "#alert").textContent = messageOf(error);
}

const MOST_FAULTS = 5;

export function listOf(faults: string[]): string {
  const more = faults.length > MOST_FAULTS ? [`and ${faults.length - MOST_FAULTS} more`] : [];
  return [...faults.slice(0, MOST_FAULTS), ...more].join("\n");
}

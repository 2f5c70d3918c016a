type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | undefined>;

/** Strings become text nodes, and nothing on this page is ever parsed as HTML. `tag` may end in `.class`. */
export function h(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  const [name = '', ...classes] = tag.split('.');
  const element = document.createElement(name);
  if (classes.length > 0) element.className = classes.join(' ');
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(key, String(value));
  }
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  return document.querySelector(selector) as Found;
}

/** Changes only what differs, so that focus, selected text and a click under way outlast an update. */
export function show(parent: Element, children: Child[]): void {
  const focused = document.activeElement;
  patchChildren(parent, h('div', {}, ...children));
  if (focused instanceof HTMLElement && focused !== document.activeElement)
    focused.focus({ preventScroll: true });
}

function keyOf(node: Node, index: number): string {
  const key = node instanceof HTMLElement ? node.dataset.key : undefined;
  return `${node.nodeName} ${key === undefined ? index : `key ${key}`}`;
}

function patchChildren(parent: Node, model: Node): void {
  const unused = new Map([...parent.childNodes].map((node, index) => [keyOf(node, index), node]));
  const children = [...model.childNodes].map((wanted, index) => {
    const key = keyOf(wanted, index);
    const existing = unused.get(key);
    unused.delete(key);
    if (existing) patch(existing, wanted);
    return existing ?? wanted;
  });
  for (const node of unused.values()) node.remove();
  children.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

function patch(node: Node, model: Node): void {
  if (node.isEqualNode(model)) return;
  if (node instanceof Element && model instanceof Element) {
    for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of model.attributes) node.setAttribute(name, value);
    patchChildren(node, model);
  } else {
    node.nodeValue = model.nodeValue;
  }
}

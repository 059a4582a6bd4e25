type Attributes = Record<string, string | number | boolean | undefined>;

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}`);
  return found;
}

/** An undefined value removes its attribute. An equal one is not written, since a screen reader would hear of it. */
export function setAttributes<Target extends Element>(target: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) target.removeAttribute(name);
    else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
  }
  return target;
}

/** Leaves equal text alone, and with it what the person has selected of it. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = setAttributes(document.createElement(tag), attributes);
  created.append(...children);
  return created;
}

export function shape(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Node[]): SVGElement {
  const created = setAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes);
  created.append(...children);
  return created;
}

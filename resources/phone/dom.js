// DOM helpers. Text only ever enters the page as text nodes.

export const messages = JSON.parse(document.documentElement.dataset.messages);

export const getElement = (id) => document.getElementById(id);

/** Fills the {fields} of a translated message. */
export const formatMessage = (template, fields) => template.replace(/\{(\w+)\}/g, (_, key) => fields[key]);

export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createButton(content, onclick, label = "", properties = {}) {
  const button = createElement("button", { type: "button", onclick, ...properties }, content);
  if (label) button.setAttribute("aria-label", label);
  return button;
}

export function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const renderedKeys = new WeakMap();

/** Rebuilds the children of `element` if `inputs` changed, and restores the focus by element ID. */
export function updateChildren(element, inputs, createChildren) {
  const key = JSON.stringify(inputs);
  if (renderedKeys.get(element) === key) return;
  renderedKeys.set(element, key);
  const focusedId = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...createChildren());
  if (focusedId) getElement(focusedId)?.focus({ preventScroll: true });
}

export function announceText(text) {
  getElement("announcement").textContent = text;
}

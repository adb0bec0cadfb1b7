// Small helpers for elements and text.

/**
 * An element that the page is known to have.
 * @param {string} id
 */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(number: number, digits: number) => string} */
export const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} tag
 * @param {string} className
 */
export function element(tag, className, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { className, textContent: text }, properties);
}

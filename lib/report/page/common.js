"use strict";

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);

/** The only way that data enters the page: strings among the children become text nodes. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** What a page shows is kept after the # of its address, so a copy of it or Back shows the same. */
const address = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),

  /** Leaves out what is empty. It adds nothing to the history: Back leads to the page before. */
  write(fields) {
    const kept = Object.entries(fields).filter(([, value]) => value);
    const hash = `${new URLSearchParams(kept)}`;
    if (hash !== location.hash.slice(1)) history.replaceState(null, "", hash ? `#${hash}` : location.pathname);
  },

  /** Calls `show` with the fields, now and whenever the reader changes them. */
  follow(show) {
    window.onhashchange = () => show(this.read());
    window.onhashchange();
  },
};

/** A button that is `disabled` would drop the focus that it has. */
function setEnabled(button, isEnabled) {
  button.ariaDisabled = !isEnabled;
}

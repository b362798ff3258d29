// Making elements, and lists that work by keyboard.

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from the program is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const dim = (text) => element("span", "dim", text);
const heading = (text) => element("h3", "", text);
const note = (text) => element("p", "row dim", text);

// The name lets the focus find its way back after a pane has been filled again.
function button(label, action, name = label) {
  const made = element("button", "", label);
  made.dataset.name = name;
  made.addEventListener("click", action);
  return made;
}

function toggle(label, isOn, action) {
  const made = button(label, action);
  made.setAttribute("aria-pressed", isOn);
  return made;
}

// One item of a list, of which only one is in the order of tabs. It is no <button>, so that its text can be selected.
function item(made, name, action) {
  made.classList.add("item");
  made.role = "button";
  made.tabIndex = -1;
  made.dataset.name = name;
  made.addEventListener("click", action);
  return made;
}

const itemsOf = (pane) => [...pane.querySelectorAll(".item")];

function makeTabStop(pane, target) {
  for (const other of pane.querySelectorAll('.item[tabindex="0"]')) other.tabIndex = -1;
  if (target) target.tabIndex = 0;
}

function neighbourInOrder(pane, current, key) {
  const items = itemsOf(pane);
  const index = items.indexOf(current);
  const sideways = pane.id === "timeline" ? { ArrowLeft: index - 1, ArrowRight: index + 1 } : {};
  return items[{ ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: items.length - 1, ...sideways }[key]];
}

// Enter and Space pick an item, and the arrows go to another. Every other key stays the browser's.
function listen(id, neighbour = neighbourInOrder) {
  const pane = byId(id);
  pane.addEventListener("focusin", ({ target }) => target.matches(".item") && makeTabStop(pane, target));
  pane.addEventListener("keydown", (event) => {
    if (!event.target.matches(".item") || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const picks = event.key === "Enter" || event.key === " ";
    const next = picks ? event.target : neighbour(pane, event.target, event.key);
    if (!next) return;
    event.preventDefault();
    if (picks) next.click();
    else next.focus();
  });
}

const contents = new Map();

// Fills a pane, unless it was last filled for the same inputs. Says whether it has.
function fill(id, inputs, make) {
  const key = JSON.stringify(inputs);
  if (contents.get(id) === key) return false;
  contents.set(id, key);
  const pane = byId(id);
  const focused = pane.contains(document.activeElement) ? document.activeElement : null;
  const fragment = document.createDocumentFragment();
  for (const child of make()) fragment.append(child);
  pane.replaceChildren(fragment);
  makeTabStop(pane, pane.querySelector(".item"));
  if (focused) {
    const named = [...pane.querySelectorAll("[data-name]")];
    const same = named.find((other) => other.dataset.name === focused.dataset.name);
    (same ?? named[0] ?? pane.closest("[tabindex]"))?.focus({ preventScroll: true });
  }
  return true;
}

// Scrolls one pane, and leaves the page where it is.
function reveal(target) {
  const pane = target?.closest(".scroll");
  if (!pane) return;
  const outer = pane.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

// Marks the items that `isChosen` accepts, and gives the first.
function mark(id, isChosen) {
  const pane = byId(id);
  for (const each of itemsOf(pane)) each.classList.toggle("chosen", isChosen(each.dataset));
  const first = pane.querySelector(".chosen");
  if (first && !pane.contains(document.activeElement)) makeTabStop(pane, first);
  return first;
}

// Making elements. Text only ever enters the document as text nodes and attribute values.

function fill(made, attributes, children) {
  const given = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(given ?? {})) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined) made.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

// `attributes` is a class name, or an object in which functions are event listeners.
function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function drawing(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  play: "M7 4.5v11l9-5.5z",
  pause: "M7 5v10M13 5v10",
  home: "M4.5 10a5.5 5.5 0 1 0 1.8-4.1M4.5 3.5v3.2h3.2",
  expand: "M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  previous: "M12 5l-5 5 5 5",
  next: "M8 5l5 5-5 5",
  theme: "M16 11.5A6.3 6.3 0 1 1 8.5 4a5 5 0 0 0 7.5 7.5z",
};

function icon(name) {
  const attributes = { class: `icon ${name}`, viewBox: "0 0 20 20", "aria-hidden": true };
  return drawing("svg", attributes, drawing("path", { d: ICONS[name] }));
}

function iconButton(name, label, click) {
  return element(
    "button",
    { class: "round", title: label, "aria-label": label, click },
    icon(name),
  );
}

// Calls `change` with the index of the new choice.
function selector(label, names, chosen, change) {
  const made = element(
    "select",
    { title: label, "aria-label": label, change: () => change(made.selectedIndex) },
    names.map((name) => element("option", {}, name)),
  );
  made.selectedIndex = chosen;
  return made;
}

// The same as a row of buttons, if there are few.
function tabs(label, names, chosen, change) {
  if (names.length > 5 || names.join("").length > 48) return selector(label, names, chosen, change);
  const mark = (index) => buttons.forEach((b, i) => b.setAttribute("aria-pressed", i === index));
  const buttons = names.map((name, i) =>
    element("button", { click: () => (mark(i), change(i)) }, name),
  );
  mark(chosen);
  return element("div", { class: "tabs", role: "group", "aria-label": label }, buttons);
}

function toggle(label, isOn, change) {
  const click = () => {
    made.setAttribute("aria-pressed", (isOn = !isOn));
    change(isOn);
  };
  const made = element("button", { class: "toggle", "aria-pressed": isOn, click }, label);
  return made;
}

function card(kind, title, ...children) {
  return element("div", `card ${kind}`, title && element("h3", {}, title), ...children);
}

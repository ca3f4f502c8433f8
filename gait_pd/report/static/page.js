"use strict";

const find = (selector) => document.querySelector(selector);

// Typing a pseudonym narrows the list of residents.
find("#search")?.addEventListener("input", ({ target }) => {
  const typed = target.value.trim().toLowerCase();
  for (const name of document.querySelectorAll(".people b")) {
    name.parentElement.hidden = !name.textContent.toLowerCase().includes(typed);
  }
});

// Enter opens the one resident who matches, rather than adding a new one by half their pseudonym.
find("#search")?.addEventListener("keydown", (event) => {
  const matches = document.querySelectorAll(".people a:not([hidden])");
  if (event.key === "Enter" && matches.length) {
    event.preventDefault();
    if (matches.length === 1) matches[0].click();
  }
});

// Going back, rather than to the start, keeps what was typed.
find("#back")?.addEventListener("click", (event) => {
  if (history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

function shape(kind, attributes) {
  const element = document.createElementNS(find("#skeleton").namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function drawSkeleton({ size: [width, height], bones, head }) {
  const shapes = [shape("rect", { width, height, fill: "#1f3544" })];
  for (const [side, x1, y1, x2, y2] of bones) {
    shapes.push(shape("line", { class: side, x1, y1, x2, y2, stroke: "currentColor", "stroke-width": height / 70 }));
  }
  if (head) shapes.push(shape("circle", { cx: head[0], cy: head[1], r: height / 40, fill: "#e8eef2" }));
  find("#skeleton").setAttribute("viewBox", `0 0 ${width} ${height}`);
  find("#skeleton").replaceChildren(...shapes);
}

// Screen readers announce every write, so write only what has changed.
function say(selector, text) {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

async function follow() {
  try {
    const state = await (await fetch(find("#live").dataset.state)).json();
    if (!state.running) return location.reload();
    const bar = find("progress");
    const steps = Math.min(state.steps, state.target);
    say("#count", bar.hidden || !state.target ? `${state.steps} steps` : `${steps} of ${state.target} steps`);
    say("#hint", state.hint);
    bar.value = steps / (state.target || 1);
    if (state.size) drawSkeleton(state);
  } catch {
    say("#hint", "The device is not answering. Trying again…");
  }
  setTimeout(follow, 80);
}

if (find("#live")) follow();

// Fills the panels beside a trace. The program's text reaches the page only as text nodes.
"use strict";

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function table(rows, whenEmpty) {
  const row = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  return rows.length ? element("table", "", ...rows.map(row)) : element("span", "faint", whenEmpty);
}

function threadName(trace, thread) {
  const name = element("span", "thread", trace.threads[thread]);
  name.style.setProperty("--thread", thread);
  return name;
}

// Scrolls a node to the middle of its panel, unless it is well in sight. `covered` is the height of a heading.
function reveal(scroller, node, covered = 0) {
  const top = node.getBoundingClientRect().top - scroller.getBoundingClientRect().top - covered;
  const room = scroller.clientHeight - covered - node.offsetHeight;
  const margin = Math.min(40, room / 2);
  if (top < margin || top > room - margin) scroller.scrollTop += top - Math.max(0, room / 2);
}

const usersFrame = (stack) => stack.find((frame) => !frame.library);
const fileName = (frame) => frame.file?.split("/").pop() ?? "Unknown Source";
const accessesOf = (step) => step.actions.flatMap((action) => action.accesses ?? action);

// Each thread's standing and locks, and each field's value, once the steps up to `index` have run.
function stateAfter(trace, index) {
  const [standings, holds, fields] = [new Map(), new Map(), new Map()];
  let before;
  trace.steps.slice(0, index + 1).forEach((step, at) => {
    if (at === index) before = new Map(fields);
    holds.set(step.thread, step.holds);
    for (const standing of step.standings) standings.set(standing.thread, standing);
    for (const { kind, location, value } of accessesOf(step)) {
      if (kind === "read" && at === index && !fields.has(location)) before.set(location, value);
      if (kind === "read" || kind === "write") fields.set(location, value);
    }
  });
  const step = trace.steps[index];
  const stackOf = (thread) => (thread === step.thread ? step.stack : (standings.get(thread)?.stack ?? []));
  return { standings, holds, fields, before, index, step, stackOf };
}

function showSource(panel, trace, sourceFiles, { index, step, stackOf }) {
  const quotedFrame = ({ inside, stack }) =>
    [inside && stack[0], usersFrame(stack)].find((frame) => sourceFiles.has(frame?.file));
  // In code without a source, such as a teacher's harness, the last file that had one stays in view.
  const quoted = trace.steps.slice(0, index + 1).findLast(quotedFrame);
  const place = quoted ? quotedFrame(quoted) : usersFrame(step.stack);
  const scroller = panel.querySelector(".scroller");
  panel.querySelector("h3").textContent = place ? (place.file ?? place.class) : "Library code";
  if (!quoted) {
    const advice = "No source to show. Name the folder or jar that holds it, as in +sourcepath=src.";
    return scroller.replaceChildren(element("p", "missing faint", advice));
  }
  const toLine = (line, at) => element("div", "line", element("span", "number", at + 1), line);
  const lines = sourceFiles.get(place.file).trimEnd().split(/\r\n?|\n/).map(toLine);
  trace.threads.forEach((_, thread) => {
    const frame = thread === step.thread && quoted === step ? place : usersFrame(stackOf(thread));
    if (frame?.file === place.file) lines[frame.line - 1]?.append(threadName(trace, thread));
  });
  const { scrollTop } = scroller;
  scroller.replaceChildren(...lines);
  scroller.scrollTop = scrollTop;
  const current = lines[place.line - 1];
  if (current) {
    current.classList.toggle("current", quoted === step);
    current.style.setProperty("--thread", step.thread);
    reveal(scroller, current);
  }
}

function frameView(frame) {
  const name = `${frame.class.split(".").pop()}.${frame.method}`;
  const place = element("span", "place", `(${fileName(frame)}:${frame.line ?? "?"})`);
  const locals = (frame.locals ?? []).map(({ name, value }) => element("span", "local", `${name} = ${value}`));
  return element("div", "frame", name, document.createElement("wbr"), place, element("div", "locals", ...locals));
}

function threadViews(trace, { standings, step, stackOf }) {
  const view = (thread) => {
    const { state, is_waiting } = standings.get(thread);
    const isShown = (frame, at) => !frame.library || (at === 0 && thread === step.thread && step.inside);
    const heading = element("div", "", threadName(trace, thread), " ", element(is_waiting ? "b" : "span", "standing", state));
    return element("div", "one-thread", heading, ...stackOf(thread).filter(isShown).map(frameView));
  };
  return [step.thread, ...[...trace.threads.keys()].filter((thread) => thread !== step.thread)].map(view);
}

function fieldRows({ fields, before, step }) {
  const written = new Set(accessesOf(step).filter(({ kind }) => kind === "write").map(({ location }) => location));
  const rows = [...fields].map(([location, value]) => {
    const from = before.has(location) ? `${before.get(location)} → ` : "";
    return [location, written.has(location) ? element("span", "changed", from + value) : value];
  });
  return rows.sort(([a], [b]) => written.has(b) - written.has(a));
}

function lockRows(trace, { holds, standings }) {
  const wanting = (lock) => [...standings.values()].filter(({ wants }) => wants === lock);
  const wish = ({ thread }) => element("div", "", "wanted by ", threadName(trace, thread));
  const row = (thread) => (lock) => [lock, element("div", "", threadName(trace, thread), ...wanting(lock).map(wish))];
  return [...holds].flatMap(([thread, locks]) => locks.map(row(thread)));
}

// Builds the call trees, and returns the function that unfolds them down to a step.
function callTree(scroller, trace, linkTo) {
  const branch = (...heading) => element("details", "", element("summary", "", ...heading));
  const roots = trace.threads.map((_, thread) => branch(threadName(trace, thread)));
  const calls = trace.calls.map(({ call, outcome, place }) =>
    branch(call, element("span", "faint", ` ${outcome ?? "has not returned"}${place ? `, at ${place}` : ""}`)),
  );
  const parent = (thread, call) => (call === null ? roots[thread] : calls[call]);
  let placed = 0;
  const placeCalls = (steps) => {
    for (; trace.calls[placed]?.after_steps <= steps; placed++) {
      parent(trace.calls[placed].thread, trace.calls[placed].caller).append(calls[placed]);
    }
  };
  const leaves = trace.steps.map((step, at) => {
    placeCalls(at);
    return parent(step.thread, step.call).appendChild(element("div", "leaf", ...linkTo(at)));
  });
  placeCalls(Infinity);
  calls.forEach((call) => call.classList.toggle("empty", call.children.length === 1));
  scroller.replaceChildren(...roots);
  return (index) => {
    scroller.querySelector(".current")?.classList.remove("current");
    leaves[index].classList.add("current");
    for (let node = leaves[index].parentNode; node !== scroller; node = node.parentNode) node.open = true;
    reveal(scroller, leaves[index]);
  };
}

// Steps through each trace, and keeps the address and the step in line with each other.

// Brings a stepper to life. Errors are numbered through the page, which may hold several reports.
function activate(stepper, error, trace, sourceFiles) {
  const find = (selector) => stepper.querySelector(selector);
  const rows = [...stepper.querySelectorAll(".step")];
  const slider = find("input");
  const last = rows.length - 1;
  const address = (at) => `#${error === 1 ? "" : `error-${error}-`}step-${at + 1}`;
  const linkTo = (at) => {
    const link = Object.assign(element("a", "", `step ${at + 1}`), { href: address(at) });
    const actions = [...rows[at].querySelectorAll(".actions > div:not(.thread)")];
    return [link, " ", actions.map((action) => action.textContent).join("; ")];
  };
  const unfoldTo = callTree(find(".calls .scroller"), trace, linkTo);
  let index = 0;

  function show(wanted) {
    index = Math.max(0, Math.min(wanted, last));
    rows.forEach((row, at) => {
      row.classList.toggle("current", at === index);
      row.classList.toggle("future", at > index);
    });
    slider.value = index + 1;
    find("output").textContent = `Step ${index + 1} of ${rows.length}`;
    find(".back").disabled = index === 0;
    find(".forward").disabled = index === last && trace.cycle_start === null;
    const state = stateAfter(trace, index);
    showSource(find(".source"), trace, sourceFiles, state);
    find(".threads .scroller").replaceChildren(...threadViews(trace, state));
    find(".fields .scroller").replaceChildren(table(fieldRows(state), "None touched yet."));
    find(".locks .scroller").replaceChildren(table(lockRows(trace, state), "None held."));
    unfoldTo(index);
    reveal(find(".lanes .scroller"), rows[index], find(".headings").offsetHeight);
  }
  function goTo(wanted) {
    show(wanted);
    history.replaceState(null, "", address(index));
  }
  const move = (by) => goTo(by === 1 && index === last ? (trace.cycle_start ?? last) : index + by);

  stepper.querySelectorAll("[hidden]").forEach((part) => (part.hidden = false));
  stepper.parentNode.querySelectorAll("a[data-step]").forEach((link) => (link.href = address(link.dataset.step - 1)));
  rows.forEach((row, at) => {
    // It is there for a page without scripts, and would make the browser scroll by itself.
    row.removeAttribute("id");
    row.addEventListener("click", () => goTo(at));
  });
  slider.addEventListener("input", () => goTo(slider.value - 1));
  find(".back").addEventListener("click", () => move(-1));
  find(".forward").addEventListener("click", () => move(1));
  show(last);
  return { stepper, show, move };
}

const errors = [];
let active;
for (const report of document.querySelectorAll(".report")) {
  const [traces, sources] = JSON.parse(report.querySelector("script").textContent);
  report.querySelectorAll("article").forEach((article, at) => {
    const stepper = article.querySelector(".stepper");
    const error = stepper && activate(stepper, errors.length + 1, traces[at], new Map(Object.entries(sources)));
    errors.push(error);
    active ??= error;
    for (const event of ["pointerdown", "focusin"]) stepper?.addEventListener(event, () => (active = error));
  });
}

function followAddress() {
  const [, number = 1, step] = /^#(?:error-(\d+)-)?step-(\d+)$/.exec(location.hash) ?? [];
  if (!step || !errors[number - 1]) return;
  active = errors[number - 1];
  active.show(step - 1);
  const { top, bottom } = active.stepper.getBoundingClientRect();
  if (bottom < 0 || top > innerHeight / 2) active.stepper.scrollIntoView();
}
followAddress();
addEventListener("hashchange", followAddress);

document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  // In the source and the other panels, these keys scroll.
  const scrolls = event.target.closest?.(".source, .state, .plain");
  if (!by || !active || scrolls || event.altKey || event.metaKey) return;
  event.preventDefault();
  active.move(by);
});

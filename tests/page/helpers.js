// What the scripts in this folder share. Each runs at the end of a report's page, and throws if something is wrong.
const find = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const textOf = (node) => node.innerText.replace(/\s+/g, " ").trim();
const box = (node) => node.getBoundingClientRect();
const stepOf = (within = document) => Number(find("input", within).value);
const isSeen = (node) => box(node).width > 0 && box(node).height > 0;

function expect(isTrue, what) {
  if (!isTrue) throw new Error(what);
}

function expectText(node, part) {
  expect(textOf(node).includes(part), `no "${part}" in "${textOf(node)}"`);
}

// Gives whether the browser may still act on the key itself.
const press = (key, target = document.body) =>
  target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));

const changeAddress = (change) =>
  new Promise((resolve) => {
    addEventListener("hashchange", resolve, { once: true });
    change();
  });

function goToStep(part, within = document) {
  const step = all(".step", within).find((step) => textOf(step).includes(part));
  expect(step, `no step has "${part}"`);
  step.click();
}

// WCAG's ratio, of the colours that the browser paints.
function contrast(node) {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const paint = (colour, opacity = 1) => {
    Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => linear(value / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const styles = [];
  for (let outer = node; outer; outer = outer.parentElement) styles.unshift(getComputedStyle(outer));
  const behind = styles.map((style) => paint(style.backgroundColor)).at(-1);
  const ink = paint(styles.at(-1).color, styles.reduce((product, style) => product * style.opacity, 1));
  return Math.max(ink, behind) / Math.min(ink, behind);
}

// At each step of each error: nothing is wider than the screen, cut off, covered or too faint to read.
for (const stepper of all(".stepper")) {
  const lanes = find(".lanes .scroller", stepper);
  for (const row of all(".step", stepper)) {
    row.click();
    const where = `at step ${stepOf(stepper)}`;
    expect(document.documentElement.scrollWidth <= innerWidth, `the page is too wide ${where}`);
    const headings = find(".headings", stepper);
    const top = isSeen(headings) ? box(headings).bottom : box(lanes).top;
    expect(box(row).top >= top - 1 && box(row).top < box(lanes).bottom, `the row is covered ${where}`);
    expect(!isSeen(headings) || textOf(headings) !== "", "the headings are blank");

    // A step names its thread, or stands below the heading that does.
    const name = find(".thread", row);
    const above = all(".thread", headings).find((it) => Math.abs(box(it).left - box(find(".actions", row)).left) < 20);
    expect(isSeen(name) || above?.textContent === name.textContent, `the thread is not named ${where}`);

    for (const part of all(".lanes .scroller, .state .scroller, .step .place, .step .actions", stepper)) {
      expect(part.scrollWidth <= part.clientWidth + 1, `"${textOf(part)}" is cut off ${where}`);
    }
  }
  find(".step", stepper).click();
  for (const text of all(".future :is(.number, .place, .actions div)", stepper).filter(isSeen)) {
    expect(contrast(text) >= 4.5, `"${textOf(text)}" has a contrast of ${contrast(text)}`);
  }
}
for (const table of all(".plain").filter(isSeen)) {
  expect(table.scrollWidth <= table.clientWidth + 1, `the table "${textOf(table)}" overflows`);
}

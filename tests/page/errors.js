// Two errors, in a page that was opened at step 2 of the first.
const [first, second] = all(".stepper");
const last = all(".step", second).length;
expect(stepOf(first) === 2 && stepOf(second) === last, "one address has moved both errors");

await changeAddress(() => (location.hash = "#error-2-step-1"));
expect(stepOf(first) === 2 && stepOf(second) === 1, "the second error's address moves the wrong one");
find(".forward", second).click();
expect(location.hash === "#error-2-step-2", location.hash);

const more = find(".step details");
expect(textOf(more) === "8 more", textOf(more));
find("summary", more).click();
expectText(more, "start Thread-4");

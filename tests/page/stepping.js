// The lost update.
press("Home");
press("ArrowRight");
press("ArrowRight");
find(".forward").click();
find(".back").click();
expect(stepOf() === 3 && location.hash === "#step-3", `step ${stepOf()} has the address ${location.hash}`);
expectText(find(".line.current"), "if (safe)");

await changeAddress(() => (location.hash = "#step-6"));
expect(stepOf() === 6, "the step does not follow the address");
expectText(find(".changed"), "0 → 1");

await changeAddress(() => all(".note a").find((link) => link.textContent === "step 7").click());
expect(stepOf() === 7, "the explanation's link leads nowhere");

const source = find(".source .scroller");
source.focus();
expect(document.activeElement === source, "the source cannot take the keys");
expect(press("ArrowLeft", source) && press("Home", source) && stepOf() === 7, "the source's keys change the step");

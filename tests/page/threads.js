// The bounded buffer, in which notify wakes the wrong thread.
const standing = (name) => all(".one-thread").find((thread) => find(".thread", thread).textContent === name);
const notice = /from (\S+) in step (\d+), woke (\S+) and not (\S+)\./.exec(textOf(find(".note")));
const [, sender, step, woken, forgotten] = notice;

all(".step")[step - 2].click();
expectText(standing(woken), "waits on buffer");
find(".forward").click();
expectText(standing(woken), `woken, and wants buffer, held by ${sender}`);
expectText(standing(forgotten), "waits on buffer");
expect(/waits for \S+ to end/.test(textOf(standing("main"))), textOf(standing("main")));
expectText(find(".locks"), `buffer ${sender} wanted by ${woken}`);

goToStep("write items[0]");
expect(/BoundedBuffer\.put\s?\(BoundedBuffer\.java:\d+\) this = buffer\s?item = \d/.test(textOf(find(".one-thread"))), "no locals");

// The tree is open down to the current step, and a click opens the rest.
expect(find(".calls .current").checkVisibility(), "the tree hides the current step");
expect(/^buffer\.put\(\d\) returns/.test(textOf(find(".calls .current").parentNode)), "the step is not in its call");
all(".calls details").forEach((call) => (call.open = false));
const leaf = all(".leaf").find((leaf) => leaf.textContent.includes("notify"));
expect(!leaf.checkVisibility(), "the tree does not fold");
for (const call of all(".calls details").filter((call) => call.contains(leaf))) find("summary", call).click();
expect(leaf.checkVisibility(), "the tree does not unfold");
await changeAddress(() => find("a", leaf).click());
expectText(find(".step.current"), "notify");

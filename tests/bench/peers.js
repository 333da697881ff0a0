// Plays the pool with inkjs as `wayside play --json` does: a line in, a view out.
const fs = require("fs");
const readline = require("readline");

const [inkjs, source] = process.argv.slice(2);
const { Compiler } = require(inkjs);
const story = new Compiler(fs.readFileSync(source, "utf8")).Compile();

function deal() {
  story.ContinueMaximally();
  story.ChooseChoiceIndex(Math.floor(Math.random() * story.currentChoices.length));
  const text = [story.ContinueMaximally().trim()];
  const choices = story.currentChoices.map((choice) => choice.text);
  fs.writeSync(1, JSON.stringify({ result: "ok", text, choices }) + "\n");
}

deal();
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  story.ChooseChoiceIndex(JSON.parse(line).choose);
  deal();
});

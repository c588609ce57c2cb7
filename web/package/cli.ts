#!/usr/bin/env node
// The `derakht` command: UCI on the standard streams.

import { version } from "../package.json";
import { spawn } from "./spawn-node.js";

const NAME = `Derakht ${version} (WebAssembly)`;
const HELP = `${NAME}, a UCI chess engine. Run it with no arguments, or add it to a chess GUI.

Arguments are whole UCI commands, which \`derakht help\` lists:
  derakht "position startpos moves e2e4" "go depth 12"

Tools such as \`play\` and \`review\` are in the native program, which pip or cargo installs.`;

const COMMAND =
  /^\s*(uci|isready|setoption|position|go|stop|quit|bench|eval|flip|d|help|ucinewgame)\b/;

// As with the native program, `bench 12` needs no quotes.
const words = process.argv.slice(2);
const commands = words[0] === "bench" && Number(words[1]) ? [words.join(" ")] : words;
const [first = "uci"] = commands;
if (["-V", "--version"].includes(first)) {
  console.log(NAME);
} else if (["-h", "--help"].includes(first)) {
  console.log(HELP);
} else if (!COMMAND.test(first)) {
  console.error(`error: ${JSON.stringify(first)} is no UCI command\n\n${HELP}`);
  process.exitCode = 2;
} else {
  const engine = spawn({
    message(line) {
      if (line === null) process.stdout.write("", () => process.exit());
      else process.stdout.write(`${line}\n`);
    },
    failure(error) {
      console.error(`error: ${error.message}`);
      process.exit(1);
    },
  });
  // A reader that has seen enough, such as `head`, is not an error.
  process.stdout.on("error", () => process.exit());
  if (commands.length > 0) {
    for (const command of [...commands, null]) engine.send(command);
  } else {
    if (process.stdin.isTTY && process.stdout.isTTY) {
      console.log(`${NAME}, a UCI chess engine for a GUI. Type \`help\` for its commands.`);
    }
    process.stdin.on("data", engine.send).on("end", () => engine.send(null));
  }
}

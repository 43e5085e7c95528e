// Starts the program in this platform's package.
//
// A package has one `bin` for all systems, and npm's shims on Windows start whatever its "#!" line names, so that
// must be Node. But the bridge runs on every tool call, and Node takes far longer to start than dotpack does. So on
// Linux and macOS the first run leaves a shell script in the place of `bin`.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const manifest = require("./package.json");

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@dotpack/${platform}`;
  if (!manifest.optionalDependencies[name]) {
    fail(`dotpack has no npm package for ${platform}; build it with Go`);
  }
  const again = `install dotpack again on this machine, with optional dependencies (in npm, --include=optional)`;
  let found;
  try {
    found = require.resolve(`${name}/package.json`);
  } catch {
    fail(`the package ${name}, which holds the dotpack program, is not installed; ${again}`);
  }
  const { version } = require(found);
  if (version !== manifest.version) {
    fail(`${found} has the version ${version}, not ${manifest.version}; ${again}`);
  }
  return path.join(path.dirname(found), "bin", process.platform === "win32" ? "dotpack.exe" : "dotpack");
}

// Renaming lets other runs start meanwhile, and leaves alone a file that is hard-linked into pnpm's store.
function replace(file, make) {
  const temporary = `${file}.${process.pid}`;
  try {
    make(temporary);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

// switchToShell changes only this package's own files. The link is named for the system, since a container may
// share node_modules with its host.
function switchToShell(program) {
  const bin = path.join(__dirname, "bin");
  const link = path.join(bin, process.platform);
  const entry = path.join(bin, "dotpack.js");
  if (!fs.existsSync(link)) {
    replace(link, (file) => fs.symlinkSync(path.relative(bin, path.dirname(program)), file));
  }
  const script = fs.readFileSync(path.join(__dirname, "launch.sh"));
  if (!script.equals(fs.readFileSync(entry))) {
    replace(entry, (file) => {
      fs.writeFileSync(file, script);
      fs.chmodSync(file, 0o755);
    });
  }
}

function run(program) {
  // A terminal signals the program too, and a second Ctrl-C would end it before it has rolled back. A hangup asks
  // for the same stop, and may be repeated. On Windows, kill gives no time at all.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => process.platform === "win32" || child.kill("SIGHUP"));
  }
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot start ${program}: ${error.code}; install dotpack again`));
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 1;
    if (signal) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

const program = findProgram();
try {
  // Only a link follows the "#!" line. A shim, as pnpm writes, would go on starting Node.
  if (process.platform !== "win32" && fs.lstatSync(process.argv[1]).isSymbolicLink()) {
    switchToShell(program);
  }
} catch {
  // The package is read-only, so every run starts Node.
}
run(program);

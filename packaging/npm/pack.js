#!/usr/bin/env node
// Packs the npm packages of what goreleaser built in DIST: one for each platform in DIST/npm/platforms, and
// DIST/npm/dotpack-VERSION.tgz, which depends on them.
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

if (process.argv.length !== 3 || !fs.existsSync(path.join(process.argv[2], "artifacts.json"))) {
  console.error("usage: packaging/npm/pack.js DIST, where DIST is the folder that goreleaser filled");
  process.exit(1);
}
const dist = path.resolve(process.argv[2]);
const readJSON = (name) => JSON.parse(fs.readFileSync(path.join(dist, name), "utf8"));
const { version } = readJSON("metadata.json");
const nodeNames = { windows: "win32", amd64: "x64" };

// pack makes a package of the given files, by their places in it.
function pack(manifest, files, destination) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "dotpack-npm-"));
  try {
    for (const [place, source] of Object.entries({ ...files, LICENSE: path.join(__dirname, "../../LICENSE") })) {
      fs.cpSync(source, path.join(dir, place), { recursive: true });
    }
    const repository = { type: "git", url: "git+https://github.com/dotpack/dotpack.git" };
    const whole = { name: manifest.name, version, license: "MIT", repository, ...manifest };
    fs.writeFileSync(path.join(dir, "package.json"), JSON.stringify(whole, null, 2) + "\n");
    fs.mkdirSync(destination, { recursive: true });
    const options = { cwd: dir, stdio: "inherit" };
    execFileSync("npm", ["pack", "--offline", "--loglevel=warn", "--pack-destination", destination], options);
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

const optionalDependencies = {};
for (const binary of readJSON("artifacts.json").filter((artifact) => artifact.type === "Binary")) {
  const [system, cpu] = [binary.goos, binary.goarch].map((name) => nodeNames[name] ?? name);
  const name = `@dotpack/${system}-${cpu}`;
  optionalDependencies[name] = version;
  const manifest = {
    name,
    description: `The dotpack program for ${system} on ${cpu}. Install the package dotpack.`,
    os: [system],
    cpu: [cpu],
    preferUnplugged: true, // Yarn cannot run a program from a zip file
    publishConfig: { access: "public" },
  };
  const source = path.resolve(dist, "..", binary.path);
  pack(manifest, { [`bin/${binary.name}`]: source }, path.join(dist, "npm/platforms"));
}

const manifest = {
  name: "dotpack",
  description: "Keeps the configuration of AI coding agents in step with one declaration",
  bin: { dotpack: "bin/dotpack.js" },
  engines: { node: ">=18" },
  optionalDependencies,
};
pack(manifest, { ".": path.join(__dirname, "dotpack") }, path.join(dist, "npm"));

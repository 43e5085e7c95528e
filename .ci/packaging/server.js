// Serves on loopback what goreleaser and packaging/npm/pack.js left in each folder that is an argument: as an npm
// registry, and as releases under /download/. Prints its address.
"use strict";

const { execFileSync } = require("node:child_process");
const crypto = require("node:crypto");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");

const files = new Map();
const server = http.createServer((request, response) => {
  const content = files.get(decodeURIComponent(request.url));
  response.writeHead(content ? 200 : 404).end(content);
});

server.listen(0, "127.0.0.1", () => {
  const address = `http://127.0.0.1:${server.address().port}`;
  const packages = {};
  for (const dist of process.argv.slice(2)) {
    const { version } = JSON.parse(fs.readFileSync(path.join(dist, "metadata.json")));
    for (const name of fs.readdirSync(dist, { recursive: true })) {
      const file = path.join(dist, name);
      if (/^[^/]*\.(txt|tar\.gz)$/.test(name)) {
        files.set(`/download/v${version}/${name}`, fs.readFileSync(file));
      } else if (name.endsWith(".tgz")) {
        const manifest = JSON.parse(execFileSync("tar", ["-xzOf", file, "package/package.json"]));
        const content = fs.readFileSync(file);
        const integrity = "sha512-" + crypto.createHash("sha512").update(content).digest("base64");
        files.set(`/${name}`, content);
        const entry = (packages[manifest.name] ??= { name: manifest.name, versions: {} });
        entry.versions[version] = { ...manifest, dist: { tarball: `${address}/${name}`, integrity } };
        entry["dist-tags"] = { latest: version };
        files.set(`/${manifest.name}`, JSON.stringify(entry));
      }
    }
  }
  console.log(address);
});

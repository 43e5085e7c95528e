#!/usr/bin/env node
// On Linux and macOS, the first run replaces this file with ../launch.sh.
require("../launch.js");

// Command dotpack keeps the configuration of AI coding agents in step with a declaration.
package main

import _ "github.com/dotpack/dotpack/adapters/all" // registers the hosts

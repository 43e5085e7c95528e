// Package migrating tests the conversion from other tools on the built binary.
package migrating

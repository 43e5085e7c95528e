// Package importing tests the built binary's import: that it changes no host's file, and what holds afterwards.
package importing

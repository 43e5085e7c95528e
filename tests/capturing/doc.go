// Package capturing tests capture and forget on the built binary.
package capturing

// Package doctoring tests the hosts and doctor commands of the built binary, and keeps the docs' matrix in step.
package doctoring

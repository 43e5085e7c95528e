// Package scopes tests the built binary in the user and personal scopes, with umbrellas and with fields for one host.
package scopes

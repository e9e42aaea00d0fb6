// Package resource is the resource module: the limits on a process, and what it has used.
package resource

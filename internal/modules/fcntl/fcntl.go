// Package fcntl is the fcntl module: control of descriptors, and locks on files.
package fcntl

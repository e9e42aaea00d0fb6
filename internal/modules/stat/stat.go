// Package stat is the _stat module: the meaning of the bits in a file's mode.
package stat

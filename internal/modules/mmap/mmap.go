// Package mmap is the mmap module.
//
// Memory is unmapped or moved only while the object is locked and has no buffers in
// use. So each method converts its arguments, which can run code, before it looks at the memory.
package mmap

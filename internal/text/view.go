package text

import "unsafe"

// Freeze turns a finished buffer into a string without copying it. The caller must not write to it again.
func Freeze(buf []byte) string { return unsafe.String(unsafe.SliceData(buf), len(buf)) }

// View lets the string algorithms read bytes in place. Neither the result nor a
// substring of it may be kept while the bytes can change.
func View(data []byte) string { return Freeze(data) }

// BytesOf returns the bytes of s without copying them. The caller must not change them.
func BytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// arrayOf is BytesOf for a string of known size, without the checks that a conversion leaves in a tight loop.
func arrayOf[A [4]byte | [8]byte](s string) *A { return (*A)(unsafe.Pointer(unsafe.StringData(s))) }

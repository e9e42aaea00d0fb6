package io

import "github.com/krait/krait/internal/object"

// Most files are closed soon after they are opened. Saying so spares each a Go finalizer, which costs as much
// as reading a small file, and keeps its layers alive for one more collection.

func init() {
	for _, cls := range [...]*object.Type{FileIOType, BufferedReaderType, BufferedWriterType, BufferedRandomType, TextIOWrapperType} {
		cls.IsSpent = isSpent
	}
}

// isSpent is false for a subclass, which may have its own idea of being closed.
func isSpent(v object.Value) bool {
	switch {
	case v.Is(FileIOType):
		return object.Cast[FileIO](v).isSpent()
	case v.Is(TextIOWrapperType):
		w := object.Cast[TextIOWrapper](v)
		plain := w.plain
		return w.detached || plain != nil && plain.raw.file.isSpent()
	case isPlainBuffered(v):
		b := object.Cast[Buffered](v)
		return b.detached || b.raw.file.isSpent()
	}
	return false
}

func (f *FileIO) isSpent() bool { return f != nil && f.closed && f.fd < 0 }

// watchAgain is deferred by an __init__, whose stream may have been spent and so forgotten.
func watchAgain(t *object.Thread, stream object.Value, wasSpent bool) {
	if wasSpent {
		t.Watch(stream)
	}
}

// watchDetached takes over for a layer that Open left to the one above it.
func watchDetached(t *object.Thread, layer object.Value) {
	if layer.Is(FileIOType) || isPlainBuffered(layer) {
		t.Watch(layer)
	}
}

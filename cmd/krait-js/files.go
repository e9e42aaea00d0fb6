//go:build js

package main

import (
	"context"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
	"syscall/js"
	"testing/fstest"
)

// files are those that JavaScript has written. Python sees them under /, and cannot change them.
var files = fstest.MapFS{}

// receive returns the bytes that a method of the embedder gives, which are null if it failed.
func receive(method string, args ...any) ([]byte, error) {
	data, err := settled(context.Background(), embedder.Call(method, args...))
	if err != nil || data.Type() != js.TypeObject {
		return nil, syscall.EIO
	}
	return bytesFromJS(data), nil
}

// An output is the name of a stream.
type output string

func (name output) Write(p []byte) (int, error) {
	if !embedder.Call("write", string(name), bytesToJS(p)).Bool() {
		return 0, syscall.EIO
	}
	return len(p), nil
}

// An input asks for a line at a time.
type input struct{ unread []byte }

func (in *input) Read(p []byte) (n int, err error) {
	if len(in.unread) == 0 {
		if in.unread, err = receive("readLine"); err != nil {
			return 0, err
		} else if len(in.unread) == 0 {
			return 0, io.EOF
		}
	}
	n = copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// A remoteLibrary fetches each file when it is first opened, and before any of them its index.
type remoteLibrary struct{ listed fstest.MapFS }

// libraryIndex has a line for each file: its size, a space and its name.
const libraryIndex = "index.txt"

func (l *remoteLibrary) list() error {
	if l.listed != nil {
		return nil
	}
	index, err := receive("readLibrary", libraryIndex)
	if err != nil {
		return err
	}
	listed := fstest.MapFS{}
	for line := range strings.Lines(string(index)) {
		digits, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		size, _ := strconv.ParseInt(digits, 10, 64)
		listed[name] = &fstest.MapFile{Sys: unfetched{size}}
	}
	l.listed = listed
	return nil
}

// unfetched marks a file whose Data is still to come.
type unfetched struct{ size int64 }

type unfetchedInfo struct {
	fs.FileInfo
	unfetched
}

func (info unfetchedInfo) Size() int64 { return info.size }

// Stat fetches nothing but the index.
func (l *remoteLibrary) Stat(name string) (fs.FileInfo, error) {
	if err := l.list(); err != nil {
		return nil, err
	}
	info, err := l.listed.Stat(name)
	if err != nil {
		return nil, err
	} else if file, ok := info.Sys().(unfetched); ok {
		return unfetchedInfo{info, file}, nil
	}
	return info, nil
}

func (l *remoteLibrary) Open(name string) (fs.File, error) {
	if err := l.list(); err != nil {
		return nil, err
	}
	if file := l.listed[name]; file != nil && file.Sys != nil {
		data, err := receive("readLibrary", name)
		if err != nil {
			return nil, err
		}
		file.Data, file.Sys = data, nil
	}
	return l.listed.Open(name)
}

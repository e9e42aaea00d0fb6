package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

// contents are the files of an archive, by their paths in it.
type contents map[string]file

type file struct {
	data []byte
	mode fs.FileMode
}

// Every file has this date and no owner, so that an archive says nothing of where it was built.
var fileDate = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// add copies files to a folder of the archive.
func (c contents) add(folder string, source fs.FS, names ...string) error {
	for _, name := range names {
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		info, err := fs.Stat(source, name)
		if err != nil {
			return err
		}
		c[path.Join(folder, name)] = file{data, 0o644 | (info.Mode()>>6&1)*0o111}
	}
	return nil
}

// addTree is add for the wanted files under root.
func (c contents) addTree(folder string, source fs.FS, root string, wanted func(name string) bool) error {
	return fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(name) {
			return err
		}
		return c.add(folder, source, name)
	})
}

func (c contents) tarball(top string) ([]byte, error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		f := c[name]
		header := &tar.Header{Name: path.Join(top, name), Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: fileDate}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return buffer.Bytes(), err
}

func (c contents) zip(top string) ([]byte, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(top, name), Method: zip.Deflate, Modified: fileDate})
		if err == nil {
			_, err = entry.Write(c[name].data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}

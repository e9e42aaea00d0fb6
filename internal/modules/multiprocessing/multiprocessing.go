// Package multiprocessing is the _multiprocessing and _posixshmem modules: locks and memory that processes share.
package multiprocessing

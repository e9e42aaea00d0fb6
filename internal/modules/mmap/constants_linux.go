package mmap

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/modules/oscall"
)

var constants = [...]oscall.Constant{
	{Name: "ACCESS_COPY", Value: 3},
	{Name: "ACCESS_DEFAULT", Value: 0},
	{Name: "ACCESS_READ", Value: 1},
	{Name: "ACCESS_WRITE", Value: 2},
	{Name: "MADV_DODUMP", Value: unix.MADV_DODUMP},
	{Name: "MADV_DOFORK", Value: unix.MADV_DOFORK},
	{Name: "MADV_DONTDUMP", Value: unix.MADV_DONTDUMP},
	{Name: "MADV_DONTFORK", Value: unix.MADV_DONTFORK},
	{Name: "MADV_DONTNEED", Value: unix.MADV_DONTNEED},
	{Name: "MADV_HUGEPAGE", Value: unix.MADV_HUGEPAGE},
	{Name: "MADV_HWPOISON", Value: unix.MADV_HWPOISON},
	{Name: "MADV_MERGEABLE", Value: unix.MADV_MERGEABLE},
	{Name: "MADV_NOHUGEPAGE", Value: unix.MADV_NOHUGEPAGE},
	{Name: "MADV_NORMAL", Value: unix.MADV_NORMAL},
	{Name: "MADV_RANDOM", Value: unix.MADV_RANDOM},
	{Name: "MADV_REMOVE", Value: unix.MADV_REMOVE},
	{Name: "MADV_SEQUENTIAL", Value: unix.MADV_SEQUENTIAL},
	{Name: "MADV_UNMERGEABLE", Value: unix.MADV_UNMERGEABLE},
	{Name: "MADV_WILLNEED", Value: unix.MADV_WILLNEED},
	{Name: "MAP_ANON", Value: unix.MAP_ANON},
	{Name: "MAP_ANONYMOUS", Value: unix.MAP_ANONYMOUS},
	{Name: "MAP_DENYWRITE", Value: unix.MAP_DENYWRITE},
	{Name: "MAP_EXECUTABLE", Value: unix.MAP_EXECUTABLE},
	{Name: "MAP_NORESERVE", Value: unix.MAP_NORESERVE},
	{Name: "MAP_POPULATE", Value: unix.MAP_POPULATE},
	{Name: "MAP_PRIVATE", Value: unix.MAP_PRIVATE},
	{Name: "MAP_SHARED", Value: unix.MAP_SHARED},
	{Name: "MAP_STACK", Value: unix.MAP_STACK},
	{Name: "PROT_EXEC", Value: unix.PROT_EXEC},
	{Name: "PROT_READ", Value: unix.PROT_READ},
	{Name: "PROT_WRITE", Value: unix.PROT_WRITE},
}

package host

import (
	"errors"
	"sync"
	"syscall"
)

// Without the Files grant, a guest may use only the descriptors that were made for it. It can keep a number
// after closing it, so the process must not get that number back: until CloseAll, a closed descriptor is replaced
// by one that is good for nothing, and the guest's next one takes its place.

// mostDescriptors bounds a Host's mounted files, and also its own descriptors, so that a guest cannot use up the process's.
const mostDescriptors = 256

type descriptorTable struct {
	sync.Mutex
	mounted []*mountedFile // a free number holds nil
	owned   map[int]bool   // to whether it is open
}

// Own takes the results of a system call that makes a descriptor, and returns the number by which the guest knows it.
func (h *Host) Own(fd int, err error) (int, error) {
	if err != nil || h.Allows(Files) {
		return fd, err
	}
	h.open.Lock()
	defer h.open.Unlock()
	for number, isOpen := range h.open.owned {
		if !isOpen {
			err := sysMove(fd, number)
			h.open.owned[number] = err == nil
			return number, err
		}
	}
	if len(h.open.owned) >= mostDescriptors {
		_ = sysClose(fd) // nothing was written
		return -1, syscall.EMFILE
	} else if h.open.owned == nil {
		h.open.owned = map[int]bool{}
	}
	h.open.owned[fd] = true
	return fd, nil
}

// RequireDescriptor refuses a real descriptor that is not the Host's own. With the Files grant, all are.
func (h *Host) RequireDescriptor(fd int) error {
	if h.Allows(Files) {
		return nil
	}
	h.open.Lock()
	defer h.open.Unlock()
	return h.open.require(fd)
}

func (table *descriptorTable) require(fd int) error {
	switch isOpen, isOwn := table.owned[fd]; {
	case isOpen:
		return nil
	case isOwn || fd < 0 || fd >= firstMountedDescriptor:
		return syscall.EBADF
	}
	return &Refusal{Files}
}

// Close closes a descriptor. It spares the reserved ones, and those that a stream stands in for.
func (h *Host) Close(fd int) error {
	if h.StandsIn(fd) {
		return nil
	} else if h.Allows(Files) && fd < firstMountedDescriptor {
		return sysClose(fd)
	}
	h.open.Lock()
	defer h.open.Unlock()
	if i := fd - firstMountedDescriptor; 0 <= i && i < len(h.open.mounted) && h.open.mounted[i] != nil {
		f := h.open.mounted[i]
		h.open.mounted[i] = nil
		return f.close()
	}
	err := h.open.require(fd)
	if err == nil {
		err = sysDisable(fd)
		h.open.owned[fd] = err != nil
	}
	return err
}

// CloseAll writes dirty buffers, and closes the mounted files and the Host's own descriptors.
func (h *Host) CloseAll() (err error) {
	h.FlushDirty()
	h.open.Lock()
	defer h.open.Unlock()
	for fd := range h.open.owned {
		err = errors.Join(err, sysClose(fd))
	}
	for _, f := range h.open.mounted {
		if f != nil {
			err = errors.Join(err, f.close())
		}
	}
	h.open.owned, h.open.mounted = nil, nil
	return err
}

//go:build !linux

package host

// wakeDescriptor is empty where no wait involves descriptors.
type wakeDescriptor struct{}

func (*wakeDescriptor) signal() {}
func (*wakeDescriptor) close()  {}

// Interruptible makes one system call, which on this system cannot be woken.
func (*Waker) Interruptible(call func() error) error { return call() }

func (*Waker) startInterrupting() {}

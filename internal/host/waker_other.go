//go:build !linux

package host

// wakeDescriptor is empty where no wait involves descriptors.
type wakeDescriptor struct{}

func (*wakeDescriptor) signal() {}
func (*wakeDescriptor) close()  {}

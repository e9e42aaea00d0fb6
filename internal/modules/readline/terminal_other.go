//go:build !linux

package readline

import (
	"syscall"

	"github.com/krait/krait/internal/lineedit"
	"github.com/krait/krait/internal/object"
)

const canEdit = false

func inRawMode(t *object.Thread, _ func(lineedit.Terminal) error) error {
	return t.ToException(syscall.ENOTSUP)
}

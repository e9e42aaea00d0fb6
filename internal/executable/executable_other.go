//go:build !(linux && (amd64 || arm64))

package executable

import "errors"

// Publish is not supported here.
func Publish([]byte, int, []byte) error { return errors.ErrUnsupported }

// Discard is not supported here.
func Discard([]byte) error { return errors.ErrUnsupported }

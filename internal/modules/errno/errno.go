// Package errno is the errno module: the numbers of the system's errors.
package errno

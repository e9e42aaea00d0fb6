// Package termios is the termios module: the settings of terminals.
package termios

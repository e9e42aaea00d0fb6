// Package subprocess is the _posixsubprocess module, which starts children without forking.
package subprocess

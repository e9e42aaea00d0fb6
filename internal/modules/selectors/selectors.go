// Package selectors is the select module, whose own name Go reserves.
package selectors

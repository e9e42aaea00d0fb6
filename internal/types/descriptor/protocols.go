package descriptor

import "strings"

// protocolDoc is the docstring of a special method that has none of its own, since it means the same in every type.
func protocolDoc(name string) string {
	bare, ok := strings.CutPrefix(strings.TrimSuffix(name, "__"), "__")
	if !ok {
		return ""
	}
	if doc := lookUp(protocolDocs, bare); doc != "" {
		return doc
	}
	if sign := lookUp(operatorSigns, bare); sign != "" {
		return "Returns self " + sign + " value."
	}
	if sign := lookUp(operatorSigns, strings.TrimPrefix(bare, "r")); sign != "" {
		return "Returns value " + sign + " self."
	}
	if sign := lookUp(operatorSigns, strings.TrimPrefix(bare, "i")); sign != "" {
		return "Carries out self " + sign + "= value, and returns self."
	}
	return ""
}

// lookUp finds a line of a table, which is text so that it costs nothing at start-up.
func lookUp(table, name string) string {
	_, rest, _ := strings.Cut(table, "\n"+name+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

const operatorSigns = `
add +
sub -
mul *
matmul @
truediv /
floordiv //
mod %
pow **
lshift <<
rshift >>
and &
or |
xor ^
lt <
le <=
eq ==
ne !=
gt >
ge >=
`

const protocolDocs = `
abs Returns abs(self).
aenter Begins an async with statement.
aexit Ends an async with statement.
aiter Returns the iterator for an async for statement.
anext Returns an awaitable for the next item.
await Returns the iterator that await drives.
bool Returns whether self counts as true.
buffer Returns a memoryview of the object's memory.
call Calls self with the arguments.
class_getitem Returns a generic alias for annotations, such as list[int].
contains Returns whether key is in self.
copy Returns a shallow copy.
deepcopy Returns a deep copy.
del Finalises an object that is no longer in use.
delattr Deletes the named attribute.
delete Deletes the attribute that this descriptor manages.
delitem Carries out del self[key].
divmod Returns divmod(self, value).
enter Begins a with statement.
exit Ends a with statement.
float Returns float(self).
get Returns the attribute that this descriptor manages.
getattribute Returns the named attribute.
getitem Returns self[key].
getnewargs Returns the arguments for __new__ that pickle saves.
getstate Returns the state that pickle and copy save.
hash Returns hash(self).
index Returns self as an int that can serve as a subscript.
init Sets up a new object. For the arguments, see help() of its class.
int Returns int(self).
invert Returns ~self.
iter Returns an iterator over self.
len Returns the number of items.
length_hint Returns an estimate of how many items are left.
neg Returns -self.
new Makes an object. For the arguments, see help() of its class.
next Returns the next item, or raises StopIteration.
pos Returns +self.
rdivmod Returns divmod(value, self).
reduce Describes the object for pickle and copy.
release_buffer Ends the use of a memoryview from __buffer__.
repr Returns repr(self), a text for programmers.
reversed Returns an iterator that starts at the last item.
set Assigns to the attribute that this descriptor manages.
setattr Assigns to the named attribute.
setitem Carries out self[key] = value.
setstate Restores the state that pickle or copy saved.
sizeof Returns the size of the object in bytes.
str Returns str(self), a text for users.
`

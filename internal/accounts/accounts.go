// Package accounts parses the system's files of users and groups.
package accounts

import (
	"strconv"
	"strings"
)

// The files.
const (
	UserFile  = "/etc/passwd"
	GroupFile = "/etc/group"
)

// A User is a line of UserFile.
type User struct {
	Name, Password        string
	ID, GroupID           int
	FullName, Home, Shell string
}

// A Group is a line of GroupFile.
type Group struct {
	Name, Password string
	ID             int
	Members        []string
}

// records calls each for the lines that have the given number of fields, of which the third is a number.
func records(data string, count int, each func(fields []string, id int)) {
	for line := range strings.Lines(data) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", count)
		if len(fields) == count && !strings.HasPrefix(line, "#") {
			if id, err := strconv.Atoi(fields[2]); err == nil {
				each(fields, id)
			}
		}
	}
}

// ParseUsers returns the users in order, skipping malformed lines.
func ParseUsers(data string) (users []User) {
	records(data, 7, func(f []string, id int) {
		if group, err := strconv.Atoi(f[3]); err == nil {
			users = append(users, User{f[0], f[1], id, group, f[4], f[5], f[6]})
		}
	})
	return users
}

// ParseGroups returns the groups in order, skipping malformed lines.
func ParseGroups(data string) (groups []Group) {
	records(data, 4, func(f []string, id int) {
		groups = append(groups, Group{f[0], f[1], id, strings.FieldsFunc(f[3], func(c rune) bool { return c == ',' })})
	})
	return groups
}

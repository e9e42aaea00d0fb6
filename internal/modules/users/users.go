// Package users is the pwd and grp modules. They read the files under /etc, and ask no directory service.
package users

import (
	"slices"

	"github.com/krait/krait/internal/accounts"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var (
	// A user's account.
	userType = structseq.Define("pwd.struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")
	// A group of users.
	groupType = structseq.Define("grp.struct_group", "gr_name gr_passwd gr_gid gr_mem")
)

// The system's users.
//
//py:module pwd
func setupUsers(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, userType)
	return nil
}

// The system's groups of users.
//
//py:module grp
func setupGroups(t *object.Thread, m *object.Module) error {
	m.AddTypes(t, groupType)
	return nil
}

// allUsers returns a list of every user.
//
//py:function pwd.getpwall()
func allUsers(t *object.Thread) (*object.List, error) {
	data, err := t.Interp.Host.ReadAccounts(accounts.UserFile)
	var entries []object.Value
	for _, u := range accounts.ParseUsers(data) {
		entries = append(entries, structseq.New(userType, oscall.Decode(u.Name), oscall.Decode(u.Password), object.Int(u.ID),
			object.Int(u.GroupID), oscall.Decode(u.FullName), oscall.Decode(u.Home), oscall.Decode(u.Shell)))
	}
	return object.NewList(entries...), unlessMissing(t, err)
}

// allGroups returns a list of every group.
//
//py:function grp.getgrall()
func allGroups(t *object.Thread) (*object.List, error) {
	data, err := t.Interp.Host.ReadAccounts(accounts.GroupFile)
	var entries []object.Value
	for _, g := range accounts.ParseGroups(data) {
		var members []object.Value
		for _, member := range g.Members {
			members = append(members, oscall.Decode(member))
		}
		entries = append(entries, structseq.New(groupType, oscall.Decode(g.Name), oscall.Decode(g.Password), object.Int(g.ID),
			object.NewList(members...).Value()))
	}
	return object.NewList(entries...), unlessMissing(t, err)
}

// unlessMissing lets a system without the file, such as a bare container, have no entries.
func unlessMissing(t *object.Thread, err error) error {
	return object.Suppress(oscall.Error(t, err), object.FileNotFoundError)
}

// Where both kinds of entry have their name and their number.
const nameAt, idAt = 0, 2

func find(t *object.Thread, list func(*object.Thread) (*object.List, error), field int, key object.Value, failure string) (object.Value, error) {
	var err error
	if field == idAt {
		key, err = t.Index(key)
	} else {
		_, err = oscall.Encode(t, key)
	}
	if err != nil {
		return object.Null, err
	}
	entries, err := list(t)
	if err != nil && t.Interp.Host.Allows(host.Environment) { // without that grant, expanduser and the like must find nobody
		return object.Null, err
	}
	i := slices.IndexFunc(entries.Items(), func(entry object.Value) bool {
		equal, _ := t.Equal(object.Cast[object.Tuple](entry).At(field), key) // plain strings and ints always compare
		return equal
	})
	if i < 0 {
		return object.Null, t.Errorf(object.KeyError, "%s not found: %s", failure, key)
	}
	return entries.Items()[i], nil
}

// userByID returns the user with that number.
//
//py:function pwd.getpwuid(uid, /)
func userByID(t *object.Thread, id object.Value) (object.Value, error) {
	return find(t, allUsers, idAt, id, "getpwuid(): uid")
}

// userByName returns the user with that name.
//
//py:function pwd.getpwnam(name, /)
func userByName(t *object.Thread, name *object.Str) (object.Value, error) {
	return find(t, allUsers, nameAt, name.Exact().Value(), "getpwnam(): name")
}

// groupByID returns the group with that number.
//
//py:function grp.getgrgid(id)
func groupByID(t *object.Thread, id oscall.GroupID) (object.Value, error) {
	return find(t, allGroups, idAt, object.Int(int(id)), "getgrgid(): gid")
}

// groupByName returns the group with that name.
//
//py:function grp.getgrnam(name)
func groupByName(t *object.Thread, name *object.Str) (object.Value, error) {
	return find(t, allGroups, nameAt, name.Exact().Value(), "getgrnam(): name")
}

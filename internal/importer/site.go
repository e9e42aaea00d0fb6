package importer

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/transcode"
)

// StartSite does what importing site does. That takes a dozen Python files, so it
// really imports site only when the site's folders have something for it to run.
func StartSite(t *object.Thread) error {
	settings := t.Interp.Config
	var folders []object.Value
	customised := slices.ContainsFunc(settings.SearchPath, func(entry string) bool {
		inPack := settings.Library.FS != nil && entry == settings.Library.Dir // which has none, and is slow to open
		return !inPack && mayCustomise(t, entry)
	})
	for _, folder := range settings.SiteFolders() {
		entries, err := t.Interp.Host.ReadDir(folder)
		if err != nil {
			continue
		}
		for _, entry := range entries {
			stem, _, _ := strings.Cut(entry.Name, ".")
			customised = customised || strings.HasSuffix(entry.Name, ".pth") || slices.Contains(customisers[:], stem)
		}
		if !slices.Contains(settings.SearchPath, folder) {
			folders = append(folders, transcode.DecodeFS(folder).Value())
		}
	}
	if customised && !settings.NoSite {
		_, err := Module(t, object.Intern("site"))
		return err
	}

	path := object.Cast[object.List](t.Interp.Sys.GetText("path"))
	DeferSite(t)
	return path.Extend(t, folders)
}

// DeferSite adds the builtins that site provides, in a form that imports it when one is used.
func DeferSite(t *object.Thread) {
	systems.Of(t).startupPath = object.Cast[object.List](t.Interp.Sys.GetText("path")).ToTuple()
	for _, name := range [...]string{"quit", "exit", "copyright", "credits", "license", "help"} {
		placeStandIn(t, t.Interp.Builtins, object.Intern(name), "site")
	}
	if !t.Interp.Config.Isolated {
		placeStandIn(t, t.Interp.Sys, object.Intern("__interactivehook__"), "site")
	}
}

var customisers = [...]string{"sitecustomize", "usercustomize"}

// mayCustomise reports whether an entry of sys.path has a customiser, or is an archive, which might.
func mayCustomise(t *object.Thread, entry string) bool {
	return statSource(t, entry) != nil || slices.ContainsFunc(customisers[:], func(name string) bool {
		return statSource(t, entry+"/"+name+".py") != nil || isFolder(t, entry+"/"+name)
	})
}

// runSite runs the body of site. If Go has already done its work, the body gets sys.path as it was
// at start-up, so that it leaves the program's alone.
func runSite(t *object.Thread, code *object.Code, site *object.Module) error {
	startupPath, current := systems.Of(t).startupPath, t.Interp.Sys.GetText("path")
	if startupPath != nil && !current.IsNull() {
		t.Interp.Sys.SetText(t, "path", object.NewList(startupPath.Items()...).Value())
		defer t.Interp.Sys.SetText(t, "path", current)
	}
	err := Execute(t, code, site.Dict(t))
	if startupPath == nil || !t.Interp.Config.NoSite {
		return err
	}
	// The body has kept away from the system, and so has not made the builtins that DeferSite promised.
	for _, name := range [...]string{"setquit", "setcopyright", "sethelper"} {
		if err == nil {
			_, err = t.CallMethod(site.Value(), object.Intern(name))
		}
	}
	return err
}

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
	customised := slices.ContainsFunc(settings.SearchPath, func(entry string) bool { return mayCustomise(t, entry) })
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
	if customised {
		_, err := Module(t, object.Intern("site"))
		return err
	}

	path := object.Cast[object.List](t.Interp.Sys.GetText("path"))
	systems.Of(t).startupPath = path.ToTuple()
	for _, name := range [...]string{"quit", "exit", "copyright", "credits", "license", "help"} {
		placeStandIn(t, t.Interp.Builtins, object.Intern(name), "site")
	}
	if !settings.Isolated {
		placeStandIn(t, t.Interp.Sys, object.Intern("__interactivehook__"), "site")
	}
	return path.Extend(t, folders)
}

var customisers = [...]string{"sitecustomize", "usercustomize"}

// mayCustomise reports whether an entry of sys.path has a customiser, or is an archive, which might.
func mayCustomise(t *object.Thread, entry string) bool {
	return statSource(t, entry) != nil || slices.ContainsFunc(customisers[:], func(name string) bool {
		return statSource(t, entry+"/"+name+".py") != nil || isFolder(t, entry+"/"+name)
	})
}

// rewindForSite prepares for the body of site when StartSite has already done its work.
// The body gets sys.path as it was at start-up, so that it leaves the program's alone.
func rewindForSite(t *object.Thread) (restore func()) {
	startupPath, current := systems.Of(t).startupPath, t.Interp.Sys.GetText("path")
	if startupPath == nil || current.IsNull() {
		return func() {}
	}
	t.Interp.Sys.SetText(t, "path", object.NewList(startupPath.Items()...).Value())
	return func() { t.Interp.Sys.SetText(t, "path", current) }
}

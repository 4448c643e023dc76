package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the path of an installed Chromium, Chrome or Edge, or ErrNoChromium.
// It looks on PATH, then in the usual places on macOS and Windows, and on Linux if there is no PATH.
func Find() (string, error) {
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w; install one, or give its path", ErrNoChromium)
}

// locate returns the program to run. A path that was asked for has no substitute.
func locate(path string) (string, error) {
	if path == "" {
		return Find()
	}
	found, err := exec.LookPath(path)
	if err != nil {
		return "", fmt.Errorf("%w: %q is not a program; give the path of Chromium or Chrome itself", ErrLaunch, path)
	}
	return found, nil
}

func candidates(goos string, getenv func(string) string) []string {
	found := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"chrome-headless-shell", "headless-shell", "microsoft-edge", "msedge",
	}
	var folders, programs []string
	switch goos {
	case "linux":
		if getenv("PATH") == "" { // as under cron or env -i
			folders, programs = []string{"/usr/local/bin", "/usr/bin", "/snap/bin"}, found
		}
	case "darwin":
		folders = []string{"/", getenv("HOME")}
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			programs = append(programs, "Applications/"+name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		folders = []string{getenv("ProgramFiles"), getenv("ProgramFiles(x86)"), getenv("LocalAppData")}
		programs = []string{
			"Chromium/Application/chrome.exe",
			"Google/Chrome/Application/chrome.exe",
			"Microsoft/Edge/Application/msedge.exe",
		}
	}
	for _, program := range programs {
		for _, folder := range folders {
			if folder != "" {
				found = append(found, filepath.Join(folder, program))
			}
		}
	}
	return found
}

package browser

// ID is Chromium's name for the tab.
func (t *Tab) ID() string { return string(t.mainFrame()) }

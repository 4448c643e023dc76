package discover

// Locators find a target where CSS cannot: by its name, and by the text of its row.
type Locators struct {
	// XPath is for the target's own document. It is "" in a shadow root, which XPath does not enter.
	XPath string `json:"xpath,omitempty"`
	// Playwright is a selector for page.locator, in any of Playwright's languages.
	Playwright string `json:"playwright"`
}

package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const identifyScript = `(selector, xpath) => {
  const byCSS = document.querySelectorAll(selector);
  const byXPath = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return byCSS.length === 1 && byXPath.snapshotLength === 1 && byXPath.snapshotItem(0) === byCSS[0] ? byCSS[0] : null;
}`

// accessibleNodes has only what is needed, so that a property of a newer Chromium does no harm.
type accessibleNodes struct {
	Nodes []struct {
		Role accessibleText `json:"role"`
		Name accessibleText `json:"name"`
	} `json:"nodes"`
}

type accessibleText struct {
	Value string `json:"value"`
}

// Identify returns the role and name that the accessibility tree has for the one
// element of the document that both a selector and an XPath expression find. If
// they find none, several or different ones, the error wraps ErrMismatch.
func (t *Tab) Identify(ctx context.Context, selector, xpath string) (role, name string, err error) {
	timeout := cmp.Or(t.request.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timeoutError(t.request.name(), timeout))
	defer cancel()
	err = t.run(ctx, func(ctx context.Context) error {
		world, err := enter(ctx, t.mainFrame())
		if err != nil {
			return err
		}
		var arguments []*runtime.CallArgument
		for _, text := range []string{selector, xpath} {
			encoded, _ := json.Marshal(text) // a string always has a JSON form
			arguments = append(arguments, &runtime.CallArgument{Value: encoded})
		}
		element, err := world.call(ctx, identifyScript, arguments...)
		if err != nil {
			return err
		}
		if element.ObjectID == "" {
			return fmt.Errorf("%w: %s and %s do not find one and the same element there", ErrMismatch, selector, xpath)
		}
		tree, err := chromedp.Call(ctx, cdp.Command[map[string]any, accessibleNodes]{Method: "Accessibility.getPartialAXTree"},
			map[string]any{"objectId": element.ObjectID, "fetchRelatives": false})
		if err == nil && len(tree.Nodes) > 0 {
			role, name = tree.Nodes[0].Role.Value, tree.Nodes[0].Name.Value
		}
		return err
	})
	return role, name, err
}

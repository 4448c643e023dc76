package weburl

import "context"

type redirectCheck struct{}

// WithRedirectCheck has plain fetches ask check before they follow a redirect. Nil allows all.
func WithRedirectCheck(ctx context.Context, check func(address string) error) context.Context {
	return context.WithValue(ctx, redirectCheck{}, check)
}

// CheckRedirect says why a redirect to an address must not be followed, if it must not.
func CheckRedirect(ctx context.Context, address string) error {
	if check, _ := ctx.Value(redirectCheck{}).(func(string) error); check != nil {
		return check(address)
	}
	return nil
}

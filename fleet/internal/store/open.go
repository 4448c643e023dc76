package store

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// Default is the folder that serves when no location is named.
const Default = ".cssleuth-fleet"

// Open returns the store at a location: a folder, or s3://bucket/prefix.
// A folder is made by the first write. A bucket must exist and accept the credentials.
func Open(ctx context.Context, location string) (Store, error) {
	switch {
	case IsBucket(location):
		return openBucket(ctx, location)
	case strings.Contains(location, "://"), strings.HasPrefix(location, "s3:"):
		scheme, _, _ := strings.Cut(location, ":") // the rest may hold a password
		return nil, fmt.Errorf("a store that begins with %q is neither a folder nor s3://BUCKET/PREFIX; the address of an S3-compatible server goes in AWS_ENDPOINT_URL_S3", scheme+":")
	}
	return openFolder(cmp.Or(location, Default))
}

// IsBucket reports whether a location names a bucket.
func IsBucket(location string) bool { return strings.HasPrefix(strings.ToLower(location), "s3://") }

// checkKey refuses a key that could leave the store, in a bucket as in a folder.
func checkKey(key string) error {
	if _, err := filepath.Localize(key); err != nil || key == "." || strings.Contains(key, `\`) {
		return fmt.Errorf("%q is not a path within the store: %w", key, fs.ErrInvalid)
	}
	return nil
}

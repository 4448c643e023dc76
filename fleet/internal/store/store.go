// Package store keeps what is too large or too private for a workflow's history.
package store

import "context"

// A Store holds objects under keys, which are paths with slashes. It is safe for concurrent use.
type Store interface {
	// Put writes an object whole or not at all, in the place of any with that key.
	Put(ctx context.Context, key string, data []byte) error
	// Get returns an object. If there is none, the error matches [io/fs.ErrNotExist].
	Get(ctx context.Context, key string) ([]byte, error)
	// Delete removes every object whose key begins with the folder's path.
	Delete(ctx context.Context, folder string) error
	// String returns the location that opens the same store, without credentials.
	String() string
}

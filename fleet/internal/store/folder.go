package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
)

// A folder is a store at an absolute path.
type folder string

func openFolder(location string) (Store, error) {
	path, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the store %s is a file; name a folder, or s3://BUCKET/PREFIX", path)
	}
	return folder(path), nil
}

// MakeFolder makes a store's folder, which only its owner can read and Git ignores.
// A folder that holds something already is left as it is, since it may be a project's.
func MakeFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	entries, err := os.Open(path)
	if err != nil {
		return err
	}
	defer entries.Close()
	if _, err := entries.Readdirnames(1); !errors.Is(err, io.EOF) {
		return err
	}
	return os.WriteFile(filepath.Join(path, ".gitignore"), []byte("*\n"), 0o600)
}

func (f folder) String() string { return string(f) }

func (f folder) path(ctx context.Context, key string) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	return filepath.Join(string(f), filepath.FromSlash(key)), ctx.Err()
}

func (f folder) Put(ctx context.Context, key string, data []byte) error {
	path, err := f.path(ctx, key)
	if err != nil {
		return err
	}
	if err := MakeFolder(string(f)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.WritePrivate(path, data)
}

func (f folder) Get(ctx context.Context, key string) ([]byte, error) {
	path, err := f.path(ctx, key)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (f folder) Delete(ctx context.Context, folder string) error {
	path, err := f.path(ctx, strings.TrimSuffix(folder, "/"))
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

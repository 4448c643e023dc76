// Package atomicfile replaces a file's content in one step, so that a crash or
// a full disk leaves the old content or the new, never a part of either.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Write is os.WriteFile made atomic. It follows symbolic links, keeps an
// existing file's mode and refuses a read-only file. A device or a pipe, such
// as /dev/stdout, cannot be replaced and is written to directly.
func Write(path string, data []byte) error { return Copy(path, bytes.NewReader(data)) }

// Copy is like [Write], for content that need not fit in memory.
func Copy(path string, data io.Reader) error { return replace(path, data, 0o666) }

// WritePrivate is like [Write], but only its owner can read a new file.
func WritePrivate(path string, data []byte) error { return replace(path, bytes.NewReader(data), 0o600) }

func replace(path string, data io.Reader, mode fs.FileMode) error {
	err := write(path, data, mode)
	if err == nil {
		return nil
	}
	// The temporary file's name means nothing to the caller.
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

func write(path string, data io.Reader, mode fs.FileMode) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		old = nil
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return writeThrough(path, data)
	case old.Mode()&0o222 == 0:
		return fs.ErrPermission
	}
	target, err := follow(path)
	if err != nil {
		return err
	}
	folder, _ := filepath.Split(target)
	temporary := folder + "." + rand.Text() + ".tmp"
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = fill(file, data, old)
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first failure is the one to report
	}
	return err
}

func writeThrough(path string, data io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, data)
	return cmp.Or(err, file.Close())
}

func fill(file *os.File, data io.Reader, old fs.FileInfo) error {
	if old != nil {
		if err := file.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if _, err := io.Copy(file, data); err != nil {
		return err
	}
	return file.Sync()
}

// follow returns the file that path leads to. Unlike filepath.EvalSymlinks, it
// accepts a link to a file that does not exist yet.
func follow(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			// Join would clean away a ".." that follows a linked folder.
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return "", syscall.ELOOP
}

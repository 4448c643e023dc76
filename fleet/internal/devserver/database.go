package devserver

import (
	"fmt"
	"os"
	"path/filepath"
)

// ClaimDatabase returns the path of the database in a folder, and keeps others from
// claiming it until release. Two servers on one database would take each other's work.
func ClaimDatabase(folder string) (path string, release func(), err error) {
	folder = filepath.Join(folder, "temporal")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", nil, err
	}
	lock, err := os.OpenFile(filepath.Join(folder, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return "", nil, err
	}
	if heldByAnother(lock) {
		lock.Close()
		return "", nil, fmt.Errorf("another development server has the database in %s", folder)
	}
	return filepath.Join(folder, "temporal.db"), func() { lock.Close() }, nil
}

//go:build !unix

package devserver

import "os"

func heldByAnother(*os.File) bool { return false }

// Package colly shows cssleuth inside a colly crawler. It is a module of its own,
// so that programs that use cssleuth do not depend on colly.
package colly

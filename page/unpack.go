package page

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/cssleuth/cssleuth/internal/dom/node"
)

// sniffSize is how much of the input's start decides what kind of file it is.
const sniffSize = 1024

func head(data []byte) []byte { return data[:min(len(data), sniffSize)] }

// gunzip removes gzip, twice if need be, as when a server compresses a .gz file.
func gunzip(data []byte) ([]byte, error) {
	for range 2 {
		if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
			break
		}
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(reader, MaxSize+1))
			if errors.Is(err, gzip.ErrHeader) { // padding after a complete stream
				err = nil
			}
		}
		if err != nil {
			return nil, fmt.Errorf("the gzip data is damaged or cut short (%w): save or download the page again", err)
		}
		if len(data) > MaxSize {
			return nil, fmt.Errorf("%w once decompressed", ErrTooLarge)
		}
	}
	return data, nil
}

func startsWithMarkup(data []byte) bool {
	data = bytes.TrimLeft(head(data), "\ufeff\x00 \t\r\n")
	return len(data) > 1 && data[0] == '<' && (data[1] == '!' || data[1] == '?' || 'a' <= data[1]|0x20 && data[1]|0x20 <= 'z')
}

// checkText refuses binary data. A few control bytes do not make a page binary.
func checkText(data []byte) error {
	if startsWithMarkup(data) {
		return nil
	}
	for _, format := range [...]struct{ signature, advice string }{
		{"%PDF-", "a PDF document; give the web page instead"},
		{"\x89PNG", "a PNG image; give the web page instead"},
		{"\xff\xd8\xff", "a JPEG image; give the web page instead"},
		{"GIF87a", "a GIF image; give the web page instead"},
		{"GIF89a", "a GIF image; give the web page instead"},
		{"bplist00", "a Safari web archive; save the page as Page Source"},
		{"PK\x03\x04", "a ZIP archive or an office document; unpack it or save it as HTML"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd; decompress it first"},
		{"\xfd7zXZ", "compressed with xz; decompress it first"},
		{"BZh91AY", "compressed with bzip2; decompress it first"},
	} {
		if bytes.HasPrefix(data, []byte(format.signature)) {
			return fmt.Errorf("%w: it is %s", ErrBinary, format.advice)
		}
	}
	controls := 0
	for _, c := range head(data) {
		if c < ' ' && !node.IsSpace(c) && c != '\x1b' {
			controls++
		}
	}
	// Compressed or random data has one control byte in ten.
	if controls > 2 && controls > len(head(data))/32 {
		return fmt.Errorf("%w: it is binary data; give an HTML file, gzipped or not", ErrBinary)
	}
	return nil
}

package cli

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"
)

// packedLines holds a list in a few bytes for each line, so that a run neither grows
// with its list nor depends on a file that may change. The zero value is empty.
type packedLines struct {
	count int
	// full blocks are compressed. In each, a line follows its length.
	full   [][]byte
	last   []byte
	packer *flate.Writer
}

const blockSize = 256 << 10

func (p *packedLines) add(line string) {
	p.count++
	if p.last = append(binary.AppendUvarint(p.last, uint64(len(line))), line...); len(p.last) < blockSize {
		return
	}
	if p.packer == nil {
		p.packer, _ = flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	}
	var block bytes.Buffer
	p.packer.Reset(&block)
	_, _ = p.packer.Write(p.last) // A buffer takes all.
	_ = p.packer.Close()
	p.full, p.last = append(p.full, bytes.Clone(block.Bytes())), p.last[:0]
}

func (p *packedLines) all(yield func(string) bool) {
	for i := range len(p.full) + 1 {
		block := p.last
		if i < len(p.full) {
			block, _ = io.ReadAll(flate.NewReader(bytes.NewReader(p.full[i]))) // It is what add wrote.
		}
		for len(block) > 0 {
			length, start := binary.Uvarint(block)
			if block = block[start:]; !yield(string(block[:length])) {
				return
			}
			block = block[length:]
		}
	}
}

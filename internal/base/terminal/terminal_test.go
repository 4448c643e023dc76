package terminal

import "testing"

func TestLineAndBlock(t *testing.T) {
	const ordinary = "café\u00a0日本 שלום\u200f 👩\u200d💻 \ufffd a\\:b"
	tests := []struct{ name, in, line, block string }{
		{"empty", "", "", ""},
		{"ordinary text", ordinary, ordinary, ordinary},
		{"colour", "\x1b[31mred", `\x1b[31mred`, `\x1b[31mred`},
		{"window title", "\x1b]0;x\a", `\x1b]0;x\a`, `\x1b]0;x\a`},
		{"C1", "\u009b2J\u0085", `\u009b2J\u0085`, `\u009b2J\u0085`},
		{"NUL, backspace and DEL", "\x00\b\x7f", `\x00\b\x7f`, `\x00\b\x7f`},
		{"layout", "a\n\tb", `a\n\tb`, "a\n\tb"},
		{"carriage returns", "a\r\nb\rc", `a\r\nb\rc`, "a\nb\\rc"},
		{"separators", "\u2028\u2029", `\u2028\u2029`, `\u2028\u2029`},
		{"bidi", "\u202eab\u2066\u2069", `\u202eab\u2066\u2069`, `\u202eab\u2066\u2069`},
		{"invalid UTF-8", "é\x9b\xff\ufffd", "é\\x9b\\xff\ufffd", "é\\x9b\\xff\ufffd"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := Line(tt.in); got != tt.line {
				t.Errorf("Line = %q, want %q", got, tt.line)
			}
			if got := Block(tt.in); got != tt.block {
				t.Errorf("Block = %q, want %q", got, tt.block)
			}
		})
	}
}

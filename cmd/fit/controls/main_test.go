package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cssleuth/cssleuth/internal/extract/control/purpose"
)

func TestTheFitLearnsAndRepeats(t *testing.T) {
	folder, cases := t.TempDir(), ""
	write := func(name, text string) {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for site := range 6 {
		name := fmt.Sprintf("zebra%d/0.html", site)
		write(name, `<form><input name=a placeholder=Zebra><input name=b type=password></form>`)
		cases += fmt.Sprintf(`{"page": %q, "role": "username", "form": "login", "expected": {"tag": "input", "name": "a"}}`+"\n", name)
	}
	write("cases.jsonl", cases)
	fitted := func() string {
		file := filepath.Join(folder, "weights.json")
		if err := run(io.Discard, folder, file, false); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	weights := fitted()
	if weights != fitted() {
		t.Error("two fits differ")
	}
	if strings.Contains(strings.ToLower(weights), "zebra") {
		t.Error("the weights hold a page's text or a site's name")
	}
	var model purpose.Model
	if err := json.Unmarshal([]byte(weights), &model); err != nil {
		t.Fatal(err)
	}
	if w := model.Weights["username: before password"]; w <= 0 {
		t.Errorf("standing before a password has the weight %v", w)
	}
}

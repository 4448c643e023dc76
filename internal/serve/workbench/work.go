package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cssleuth/cssleuth/internal/base/atomicfile"
	"github.com/cssleuth/cssleuth/internal/serve/server"
)

const (
	workVersion = 1
	workFile    = "work.json"
	textSuffix  = ".txt"
	// workLife is how long work is kept after its last change.
	workLife = 90 * 24 * time.Hour
)

// A workStore keeps the work of each tab in a folder that only that tab writes to.
// Long texts, such as pages, have files of their own, so that an edit writes little.
type workStore struct{ folder, topic string }

// savedWork is the content of a workFile.
type savedWork struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Topic   string    `json:"topic,omitempty"`
	Time    time.Time `json:"time"`
	// Work is JSON that only the web page reads, and Texts has the keys of its long texts.
	Work  string   `json:"work,omitempty"`
	Texts []string `json:"texts,omitempty"`
}

type workList struct {
	// Saves is false if work is not saved at all.
	Saves bool `json:"saves"`
	// Latest is the work for a new tab to take up.
	Latest string      `json:"latest,omitempty"`
	Works  []savedWork `json:"works"`
}

type workRequest struct {
	ID string `json:"id"`
}

type saveWorkRequest struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	Work  string   `json:"work"`
	Texts []string `json:"texts,omitempty"`
	// Adds has texts that were lacking, by key.
	Adds map[string]string `json:"adds,omitempty"`
}

type workReceipt struct {
	// Lacks has the keys of the texts to add. The work is saved once there are none.
	Lacks []string `json:"lacks,omitempty"`
}

type loadedWork struct {
	Work  string            `json:"work"`
	Texts map[string]string `json:"texts"`
}

func (w workStore) mount(s *server.Server) {
	server.Post(s, "/ui/work/list", "List the saved work, latest first", w.list)
	server.Post(s, "/ui/work/save", "Save a tab's work", w.save)
	server.Post(s, "/ui/work/load", "Read saved work", w.load)
	server.Post(s, "/ui/work/forget", "Delete saved work", w.forget)
}

// isWorkKey reports whether a key is safe as the name of a file.
func isWorkKey(key string) bool {
	return key != "" && len(key) <= 64 && strings.Trim(key, "0123456789abcdef") == ""
}

func (w workStore) folderOf(id string, keys ...string) (string, error) {
	if w.folder == "" {
		return "", badInput("this workbench has no folder for work: download the recipe instead")
	}
	if !isWorkKey(id) || slices.ContainsFunc(keys, func(key string) bool { return !isWorkKey(key) }) {
		return "", badInput("the id of work and the keys of its texts have to be hexadecimal digits")
	}
	return filepath.Join(w.folder, id), nil
}

func (w workStore) list(context.Context, struct{}) (workList, error) {
	list := workList{Saves: w.folder != "", Works: []savedWork{}}
	entries, _ := os.ReadDir(w.folder) // Saving will tell what is wrong with the folder.
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !entry.IsDir() || !isWorkKey(entry.Name()) {
			continue
		}
		folder := filepath.Join(w.folder, entry.Name())
		if time.Since(info.ModTime()) > workLife && os.RemoveAll(folder) == nil {
			continue
		}
		saved, err := readWork(folder)
		if err != nil { // It is listed so that it can be forgotten.
			saved = savedWork{Title: "Work that cannot be read", Time: info.ModTime()}
		}
		saved.ID, saved.Work, saved.Texts = entry.Name(), "", nil
		list.Works = append(list.Works, saved)
	}
	slices.SortFunc(list.Works, func(a, b savedWork) int { return b.Time.Compare(a.Time) })
	if i := slices.IndexFunc(list.Works, func(saved savedWork) bool { return w.topic == "" || saved.Topic == w.topic }); i >= 0 {
		list.Latest = list.Works[i].ID
	}
	return list, nil
}

func readWork(folder string) (saved savedWork, err error) {
	data, err := os.ReadFile(filepath.Join(folder, workFile))
	if err != nil {
		return saved, badInput("%w", err)
	}
	switch err := json.Unmarshal(data, &saved); {
	case saved.Version > workVersion:
		return saved, badInput("a newer cssleuth saved it: upgrade to open it")
	case err != nil, saved.Version < 1:
		return saved, badInput("its file is damaged: forget it, and open the recipe that you downloaded")
	}
	return saved, nil
}

func (w workStore) load(_ context.Context, request workRequest) (loadedWork, error) {
	folder, err := w.folderOf(request.ID)
	if err != nil {
		return loadedWork{}, err
	}
	saved, err := readWork(folder)
	if err != nil {
		return loadedWork{}, err
	}
	loaded := loadedWork{saved.Work, map[string]string{}}
	for _, key := range saved.Texts {
		text, err := os.ReadFile(filepath.Join(folder, filepath.Base(key)+textSuffix))
		if err != nil {
			return loadedWork{}, badInput("a page of it is gone: %w", err)
		}
		loaded.Texts[key] = string(text)
	}
	return loaded, nil
}

func (w workStore) save(_ context.Context, request saveWorkRequest) (workReceipt, error) {
	folder, err := w.folderOf(request.ID, request.Texts...)
	if err != nil {
		return workReceipt{}, err
	}
	lacks, err := w.write(folder, request)
	if err != nil {
		return workReceipt{}, badInput("%w", err)
	}
	return workReceipt{lacks}, nil
}

// write replaces the work only once all its texts are there.
func (w workStore) write(folder string, request saveWorkRequest) (lacks []string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(w.folder, 0o700); err != nil { //nolint:gosec // It is a folder, and may have been made by hand.
		return nil, err
	}
	for _, key := range request.Texts {
		path := filepath.Join(folder, key+textSuffix)
		if text, added := request.Adds[key]; added {
			err = atomicfile.WritePrivate(path, []byte(text))
		} else if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			lacks, err = append(lacks, key), nil
		}
		if err != nil {
			return nil, err
		}
	}
	if len(lacks) > 0 {
		return lacks, nil
	}
	data, err := json.Marshal(savedWork{workVersion, request.ID, request.Title, w.topic, time.Now(), request.Work, request.Texts})
	if err != nil {
		return nil, err
	}
	if err := atomicfile.WritePrivate(filepath.Join(folder, workFile), data); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if key, isText := strings.CutSuffix(entry.Name(), textSuffix); isText && !slices.Contains(request.Texts, key) {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // The next save tries again.
		}
	}
	return nil, err
}

func (w workStore) forget(_ context.Context, request workRequest) (struct{}, error) {
	folder, err := w.folderOf(request.ID)
	if err != nil {
		return struct{}{}, err
	}
	if err := os.RemoveAll(folder); err != nil {
		return struct{}{}, badInput("%w", err)
	}
	return struct{}{}, nil
}

package workbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cssleuth/cssleuth"
	"github.com/cssleuth/cssleuth/fixtures"
	"github.com/cssleuth/cssleuth/internal/base/textfile"
	"github.com/cssleuth/cssleuth/internal/serve/server"
	"github.com/cssleuth/cssleuth/recipe"
)

// recipeFolders serves the routes that check and repair recipe files.
type recipeFolders struct {
	opts Options
	// writing keeps two tabs from both finding a file unchanged.
	writing sync.Mutex
}

func mountFolders(s *server.Server, opts Options) {
	f := &recipeFolders{opts: opts}
	server.Post(s, "/ui/folder", "List a folder's recipes, checked on their fixtures", f.list)
	server.Post(s, "/ui/folder/text", "Read a recipe file", readFiledText)
	server.Post(s, "/ui/folder/live", "Check a recipe file on its live page", f.checkLive)
	server.Post(s, "/ui/folder/repair", "Propose a repair of a recipe file", f.propose)
	server.Post(s, "/ui/folder/accept", "Write a repair that was proposed", f.accept)
	server.Post(s, "/ui/folder/save", "Write an edited recipe over its file", f.save)
}

type folderRequest struct {
	Folder string `json:"folder,omitempty"`
	Launch bool   `json:"launch,omitempty"`
}

// folderListing is empty if the launch had no folder.
type folderListing struct {
	Folder  string         `json:"folder,omitempty"`
	Recipes []listedRecipe `json:"recipes,omitempty"`
}

type listedRecipe struct {
	Name   string `json:"name"`
	Digest string `json:"digest,omitempty"` // of the file, if it could be read
	URL    string `json:"url,omitempty"`
	// Steps has what a live run would do, and Follows the links that it would follow.
	Steps   []string `json:"steps,omitempty"`
	Follows []string `json:"follows,omitempty"`
	// Secrets names the passwords that the steps type.
	Secrets []string       `json:"secrets,omitempty"`
	Checks  []checkSummary `json:"checks"`
}

type checkSummary struct {
	Page    string          `json:"page,omitempty"`
	Status  fixtures.Status `json:"status"`
	Failed  bool            `json:"failed"`
	Details []string        `json:"details,omitempty"`
}

func summarizeChecks(report *fixtures.Report) (checks []checkSummary) {
	for _, result := range report.Results {
		checks = append(checks, checkSummary{result.Page, result.Status, result.Status.Failed(), result.Details()})
	}
	return checks
}

func (f *recipeFolders) list(ctx context.Context, request folderRequest) (folderListing, error) {
	if request.Launch {
		if request.Folder = f.opts.Folder; request.Folder == "" {
			return folderListing{}, nil
		}
	}
	folder, err := resolveFolder(request.Folder)
	if err != nil {
		return folderListing{}, err
	}
	files, err := fixtures.Find(folder)
	if err != nil {
		return folderListing{}, badInput("%s holds no recipe: download one into it, or open another folder", folder)
	}
	listed := folderListing{Folder: folder}
	for _, found := range files {
		name, _ := filepath.Rel(folder, found.Path) // It was found there.
		entry := listedRecipe{Name: filepath.ToSlash(name)}
		filed, err := recipeInFolder{Folder: folder, Name: entry.Name}.read()
		if err != nil {
			entry.Checks = []checkSummary{{Status: fixtures.Unreadable, Failed: true, Details: []string{err.Error()}}}
		} else {
			report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{filed.path}})
			if err != nil {
				return folderListing{}, err
			}
			entry.Digest, entry.URL, entry.Checks = filed.digest(), filed.recipe.URL, summarizeChecks(report)
			entry.Follows = followedLinks(filed.recipe)
			for _, step := range everyStep(filed.recipe) {
				entry.Steps = append(entry.Steps, step.String())
				if step.Secret != "" {
					entry.Secrets = append(entry.Secrets, step.Secret)
				}
			}
		}
		listed.Recipes = append(listed.Recipes, entry)
	}
	return listed, nil
}

// resolveFolder returns the absolute path of a folder as a person types it, without links.
func resolveFolder(typed string) (string, error) {
	path := strings.Trim(strings.TrimSpace(typed), `"`)
	if path == "" {
		return "", badInput("give the path of a folder of recipes")
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", inputError{err}
	}
	resolved, err := filepath.EvalSymlinks(path)
	if info, _ := os.Stat(resolved); err != nil || info == nil || !info.IsDir() {
		return "", badInput("there is no folder %s: check its path", path)
	}
	return resolved, nil
}

type recipeInFolder struct {
	Folder string `json:"folder"`
	Name   string `json:"name"`
	// Digest is that of the file as the user last saw it.
	Digest string `json:"digest,omitempty"`
}

// A filedRecipe is a recipe file as it was read once.
type filedRecipe struct {
	path   string
	data   []byte
	recipe *recipe.Recipe
}

func (f filedRecipe) digest() string {
	sum := sha256.Sum256(f.data)
	return hex.EncodeToString(sum[:])
}

// read is the one way to a file, so that none is touched but a recipe under the folder.
func (r recipeInFolder) read() (filed filedRecipe, err error) {
	folder, err := resolveFolder(r.Folder)
	if err != nil {
		return filed, err
	}
	name := filepath.FromSlash(r.Name)
	if !filepath.IsLocal(name) || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))) {
		return filed, badInput("%q is not a recipe file in this folder", r.Name)
	}
	filed.path = filepath.Join(folder, name)
	target, err := filepath.EvalSymlinks(filed.path)
	info, _ := os.Stat(target)
	if err != nil || info == nil || !info.Mode().IsRegular() {
		return filed, badInput("%s is gone, or is not a file: check the folder again", r.Name)
	}
	if way, err := filepath.Rel(folder, target); err != nil || !filepath.IsLocal(way) {
		return filed, badInput("%s is a link that leads out of this folder: open the folder that holds the file", r.Name)
	}
	if info.Size() > BodyLimit {
		return filed, badInput("%s is too large to be a recipe", r.Name)
	}
	if filed.data, err = os.ReadFile(target); err == nil {
		filed.recipe, err = recipe.Parse(filed.data)
	}
	if err != nil {
		return filed, badInput("%s: %w", r.Name, err)
	}
	return filed, nil
}

// readUnchanged refuses a file that is not the one that the user has decided on.
func (r recipeInFolder) readUnchanged() (filedRecipe, error) {
	filed, err := r.read()
	if err == nil && filed.digest() != r.Digest {
		err = badInput("%s has changed since it was checked, so nothing was done: check the folder again", r.Name)
	}
	return filed, err
}

type filedText struct {
	Text   string `json:"text"`
	Digest string `json:"digest"`
}

func readFiledText(_ context.Context, request recipeInFolder) (filedText, error) {
	filed, err := request.read()
	if err != nil {
		return filedText{}, err
	}
	text, err := textfile.Decode(filed.data)
	if err != nil {
		return filedText{}, badInput("%s: %w", request.Name, err)
	}
	return filedText{text, filed.digest()}, nil
}

type filedLiveRequest struct {
	recipeInFolder
	// TakeSteps is the user's consent, since a step may save or delete.
	TakeSteps bool `json:"take_steps,omitempty"`
	cssleuth.LoadOptions
}

// allow says why a recipe may not be run on its site, if so.
func (request filedLiveRequest) allow(r *recipe.Recipe) error {
	steps, session := everyStep(r), cmp.Or(r.Session, new(recipe.Session))
	switch {
	case r.URL == "":
		return badInput("%s has no address to load: repair it on a saved page", request.Name)
	case len(session.Headers) > 0, session.BasicAuthEnv != "":
		return badInput("%s sends a secret from the environment, which the workbench does not read for a file: save the page in your browser, and repair it on that", request.Name)
	case len(steps) > 0 && !request.TakeSteps:
		return badInput("%s has steps, which may change something on the site: agree to them first", request.Name)
	}
	return nil
}

type liveChecks struct {
	Checks []checkSummary `json:"checks"`
}

func (f *recipeFolders) checkLive(ctx context.Context, request filedLiveRequest) (liveChecks, error) {
	filed, err := request.readUnchanged()
	if err == nil {
		err = request.allow(filed.recipe)
	}
	if err != nil {
		return liveChecks{}, err
	}
	report, err := cssleuth.Check(ctx, cssleuth.CheckRequest{Paths: []string{filed.path}, Live: true, LoadOptions: f.opts.withPasswords(request.LoadOptions)})
	if err != nil {
		return liveChecks{}, err
	}
	for _, result := range report.Results {
		f.opts.passwords.forgetIfRefused(filed.recipe.URL, result.Err)
	}
	return liveChecks{summarizeChecks(report)}, nil
}

// everyStep includes the steps on followed pages.
func everyStep(r *recipe.Recipe) []recipe.Step {
	steps := slices.Clone(r.Steps)
	for _, follow := range r.Follow {
		steps = append(steps, everyStep(&follow.Recipe)...)
	}
	return steps
}

func followedLinks(r *recipe.Recipe) (links []string) {
	for _, follow := range r.Follow {
		links = append(append(links, follow.Link), followedLinks(&follow.Recipe)...)
	}
	return links
}

// Package noreserve keeps Starlark from taking most of a limited address space.
//
// As it is initialised, Starlark reserves 4 GiB for its small integers, and has no
// switch for that. Under "ulimit -v" it either fails and logs so, or succeeds and
// leaves the program too little. So this package makes it fail, in silence.
//
// Go initialises packages in the order of their paths, each after its imports. This
// one comes before go.starlark.net as long as it imports only what Starlark does.
package noreserve

// Restore undoes what this package did. Call it once Starlark is initialised.
var Restore = func() {}

package learn

import (
	"testing"

	"github.com/cssleuth/cssleuth/internal/synth"
	"github.com/cssleuth/cssleuth/page"
)

func TestPresentAgreesWithDiscovery(t *testing.T) {
	p, err := page.Parse([]byte(`<title>Kettles</title><h2> Steel  KETTLE </h2><p>Price: <b>19</b>.99 €</p>
		<img alt="Glass teapot"><script>Tin mug</script><noscript>Clay mug</noscript>
		<template><p>Iron pot</p></template><i> </i>`), page.Origin{})
	if err != nil {
		t.Fatal(err)
	}
	for example, want := range map[string]bool{
		"Kettles": true, "Steel kettle": true, "19.99": true, "Glass teapot": true,
		"Tin mug": false, "Clay mug": false, "Iron pot": false, "Steel kettles": false, " ": false,
	} {
		examples := []string{"Steel kettle", example}
		if got, indexed := present(p, examples), len(synth.Unreadable(p, examples, false)) == 0; got != want || indexed != want {
			t.Errorf("%q: present is %v and the index %v, want %v", example, got, indexed, want)
		}
	}
}

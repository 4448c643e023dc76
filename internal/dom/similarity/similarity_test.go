package similarity

import "testing"

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		source                 string
		same, compatible, kind bool
	}{
		{`<li class="card odd post-1841"></li><li class="even card post-1907">`, true, true, true},
		{`<li class="card"></li><li class="card bargain">`, false, true, true},
		{`<li class="Card_name__Qw7-z"></li><li class="Card_name__Qw7-z bargain">`, false, true, true},
		{`<li></li><li class="card">`, false, true, false},
		{`<li class="card"></li><li class="teaser">`, false, false, false},
		{`<li class="card"></li><p class="card">`, false, false, false},
		{`<li class="mt-4 card"></li><li class="mt-4 teaser">`, false, true, false},
	} {
		pair := marked(t, test.source, "body > *")
		d := new(Traits).Compare(pair[0], pair[1])
		if kind := KindOf(pair[0]) == KindOf(pair[1]); d.Same() != test.same || d.Compatible() != test.compatible || kind != test.kind {
			t.Errorf("%s: %+v, one kind: %t", test.source, d, kind)
		}
	}
}

func TestDistanceOrdersByWhatDiffers(t *testing.T) {
	// Each <b> is less like the first than the one before it.
	nodes := marked(t, `<ul><li><b></b><b></b><li><b></b><li class=teaser><b></b><li><b class=note></b></ul><p><b></b>`, "b")
	var traits Traits
	previous := -1.0
	for i, n := range nodes {
		distance := traits.Distance(nodes[0], n)
		if distance <= previous || distance != traits.Distance(n, nodes[0]) {
			t.Errorf("element %d is at %v, after %v", i, distance, previous)
		}
		if parallel := traits.Parallel(nodes[0], n); parallel != (i < len(nodes)-1) {
			t.Errorf("element %d: parallel is %t", i, parallel)
		}
		previous = distance
	}
}

func TestPathOutlastsABuild(t *testing.T) {
	nodes := marked(t, `<p class="Card_name__Qw7-z css-1x2y3z"></p><p class="mt-4 Card_name__8fKx2"></p><p class=price>`, "p")
	path := func(i int) Path { return Path{Lasting(nodes[i]), Lasting(nodes[i].Parent)} }
	if old := path(0); !old.Same(path(1), 0, 3) || old.Same(path(2), 0, 3) || !old.Same(path(2), 1, 3) || old.Agreement(path(2)) != 0.5 {
		t.Errorf("%v should be %v, and half of %v", old, path(1), path(2))
	}
}

package ahead

import "testing"

func TestWorkStartsUnaskedAndRunsOnce(t *testing.T) {
	started, runs := make(chan struct{}), 0
	wait := Start(func() int { close(started); runs++; return runs })
	<-started
	if first, second := wait(), wait(); first != 1 || second != 1 {
		t.Errorf("got %d and %d, want 1 twice", first, second)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	started := make(chan struct{})
	wait := Start(func() int { close(started); panic("broken") })
	<-started
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v, want the work's panic", cause)
		}
	}()
	wait()
}

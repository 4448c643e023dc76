package trial

import "fmt"

// promise is the confidence from which a rule is sure.
const promise = 0.8

// Figures are a suite's scores, in percent.
type Figures struct {
	Solved, Silent, FalseAlarm, Sure, SureSolved, Standard, Asked float64
}

// Score sums up some outcomes.
func Score(outcomes []Outcome) Figures {
	percent := func(of []Outcome, amount func(Outcome) float64) (mean float64) {
		for _, o := range of {
			mean += amount(o)
		}
		return 100 * mean / float64(max(len(of), 1))
	}
	var learned, sure []Outcome
	for _, o := range outcomes {
		if o.Finding != nil {
			learned = append(learned, o)
		}
		if o.Finding != nil && o.Finding.Confidence >= promise {
			sure = append(sure, o)
		}
	}
	solved := func(o Outcome) float64 { return count(o.Wrong == 0) }
	return Figures{
		Solved:     percent(outcomes, solved),
		Silent:     percent(outcomes, func(o Outcome) float64 { return o.Silent }),
		FalseAlarm: percent(outcomes, func(o Outcome) float64 { return o.FalseAlarm }),
		Sure:       100 * float64(len(sure)) / float64(max(len(outcomes), 1)),
		SureSolved: percent(sure, solved),
		Standard:   percent(learned, func(o Outcome) float64 { return count(o.Finding.Standard) }),
		Asked:      percent(outcomes, func(o Outcome) float64 { return count(o.Asked) }),
	}
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (f Figures) String() string {
	return fmt.Sprintf("solved %.1f, silent %.1f, false alarms %.1f, sure %.1f, sure and solved %.1f, standard %.1f, asked %.1f",
		f.Solved, f.Silent, f.FalseAlarm, f.Sure, f.SureSolved, f.Standard, f.Asked)
}

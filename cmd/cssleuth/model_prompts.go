package main

// promptSections are the names that --prompts can replace. A test holds them to the
// prompts.md files, which each agent embeds for itself.
func promptSections() []string {
	return []string{
		"ask system", "ask css", "ask http", "ask task", "ask query action", "ask read action", "ask answer action", "ask sql",
		"discover system", "discover example", "discover caution", "discover task", "discover describe system", "discover describe task",
		"llm system", "llm actions", "llm choose", "llm folded", "llm repeating", "llm again",
		"llm describe system", "llm describe",
		"maze system", "maze task", "maze look action", "maze move action", "maze solver brief",
		"solver system", "solver language", "solver submit", "solver rejected", "solver accepted",
		"tictactoe table", "tictactoe move format", "tictactoe line answer", "tictactoe row", "tictactoe column",
		"tictactoe first diagonal", "tictactoe second diagonal", "tictactoe strategic", "tictactoe direct", "tictactoe solver",
		"referee system", "referee task", "meaning system", "meaning task",
	}
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cssleuth/cssleuth/agent/llm"
	"github.com/cssleuth/cssleuth/agent/prompt"
	"github.com/cssleuth/cssleuth/internal/serve/cli"
)

// modelFlags are the flags of every command that can use a language model.
type modelFlags struct {
	config  llm.Config
	prompts string
}

func addModelFlags(cmd *cobra.Command, m *modelFlags) {
	flags, config := cmd.Flags(), &m.config
	flags.StringVar(&config.Model, "model", "", "use the language model with this `name`; its key is read from OPENAI_API_KEY")
	flags.StringVar(&config.BaseURL, "base-url", "", "`URL` of an OpenAI-compatible server (default: OPENAI_BASE_URL, or OpenAI)")
	flags.StringVar(&config.Mode, "model-mode", "", "`how` an action is asked for: auto (default), tool, json_schema or responses")
	cli.CompleteWith(cmd, "model-mode", "auto", "tool", "json_schema", "responses")
	flags.IntVar(&config.ContextTokens, "context-tokens", 0, "keep each request within `N` tokens (default: 4096 for a local server, else 32768)")
	flags.IntVar(&config.MaxTokens, "max-tokens", 0, "stop asking the model after `N` tokens in all")
	flags.IntVar(&config.RequestsPerMinute, "model-rate", 0, "send at most `N` requests a minute")
	flags.Var((*cli.TimeoutFlag)(&config.Timeout), "model-timeout", "time limit for each request to the model")
	flags.Lookup("model-timeout").DefValue = "3m" // the client's own
	flags.StringVar(&config.Record, "record", "", "save the model's answers to this `file`")
	flags.StringVar(&config.Replay, "replay", "", "take the model's answers from this recorded `file`, offline")
	flags.StringVar(&m.prompts, "prompts", "", "replace prompts with the sections of this Markdown `file`")
}

// open returns nil if the user asked for no model, whatever the environment holds.
func (m *modelFlags) open(cmd *cobra.Command) (client *llm.Client, err error) {
	config := m.config
	if config.Model == "" && config.Replay == "" {
		if config.BaseURL != "" || config.Record != "" || m.prompts != "" {
			err = cli.UsageError(cmd, "--base-url, --record and --prompts need a model: name one with --model")
		}
		return nil, err
	}
	if err := cli.SpareInputs("--record", config.Record, m.prompts); err != nil {
		return nil, err
	}
	if m.prompts != "" {
		if config.Prompts, err = prompt.Load(m.prompts); err != nil {
			return nil, err
		}
		if err := config.Prompts.CheckUsed(promptSections()); err != nil {
			return nil, fmt.Errorf("%s: %w", m.prompts, err)
		}
	}
	return llm.New(config.FromEnv())
}

// closeModel reports what a client, which may be nil, has used, and closes it.
func closeModel(cmd *cobra.Command, client *llm.Client, trace traceFlag) error {
	if client == nil {
		return nil
	}
	if used := client.Usage(); used.Calls > 0 {
		trace.tell(cmd, "usage", fmt.Sprintf("%s: %d tokens (%d sent, %d received), requests: %d",
			client.Name(), used.PromptTokens+used.CompletionTokens, used.PromptTokens, used.CompletionTokens, used.Calls))
	}
	return client.Close()
}

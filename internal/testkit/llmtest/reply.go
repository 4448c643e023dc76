package llmtest

import (
	"io"
	"net/http"
)

// Reply answers one request, in the mode that it was asked in.
type Reply func(http.ResponseWriter, *http.Request, Request)

type object = map[string]any

// Action chooses an action. args is anything that encodes as a JSON object, or nil.
func Action(name string, args any) Reply {
	if args == nil {
		args = object{}
	}
	return Call(encode(object{"thinking": "I will " + name + ".", "action": name, "args": args}))
}

// Call gives text as the forced call's arguments, whether or not it is JSON.
func Call(text string) Reply { return answer{text: text, call: true, finish: "stop"}.send }

// Text answers in prose, even if a call was asked for.
func Text(text string) Reply { return answer{text: text, finish: "stop"}.send }

// Truncated is a [Call] that was cut off at the length limit.
func Truncated(text string) Reply { return answer{text: text, call: true, finish: "length"}.send }

// Refusal declines to answer.
func Refusal(why string) Reply { return answer{refusal: why, finish: "stop"}.send }

// Filtered is an answer that a content filter withheld.
func Filtered() Reply { return answer{finish: "content_filter"}.send }

// Status fails with an HTTP status.
func Status(code int) Reply { return Error(code, http.StatusText(code)) }

// Error sends an error body, with any status.
func Error(code int, message string) Reply {
	return Body(code, encode(object{"error": object{"message": message}}))
}

// Body sends exactly this status and body.
func Body(code int, body string) Reply {
	return func(w http.ResponseWriter, _ *http.Request, _ Request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// Hang sends nothing until the client leaves.
func Hang() Reply {
	return func(_ http.ResponseWriter, r *http.Request, _ Request) { <-r.Context().Done() }
}

// Func computes the reply from the request.
func Func(choose func(Request) Reply) Reply {
	return func(w http.ResponseWriter, r *http.Request, request Request) { choose(request)(w, r, request) }
}

// WithHeader adds a header to the reply.
func (reply Reply) WithHeader(name, value string) Reply {
	return func(w http.ResponseWriter, r *http.Request, request Request) {
		w.Header().Set(name, value)
		reply(w, r, request)
	}
}

type answer struct {
	text, refusal, finish string
	call                  bool
}

func (a answer) send(w http.ResponseWriter, r *http.Request, request Request) {
	in, out := len(request.Text())/4+1, len(a.text)/4+1
	body := object{"choices": []object{a.choice(request)}, "usage": object{"prompt_tokens": in, "completion_tokens": out}}
	if request.Mode == "responses" {
		body = object{"status": "completed", "output": []object{a.item(request)}, "usage": object{"input_tokens": in, "output_tokens": out}}
		if a.finish != "stop" {
			reasons := object{"length": "max_output_tokens", "content_filter": "content_filter"}
			body["status"], body["incomplete_details"] = "incomplete", object{"reason": reasons[a.finish]}
		}
	}
	Body(http.StatusOK, encode(body))(w, r, request)
}

func (a answer) choice(request Request) object {
	message := object{"role": "assistant", "content": a.text, "refusal": a.refusal}
	if a.call && request.Mode == "tool" {
		message["content"] = nil
		message["tool_calls"] = []object{{"id": "call_1", "type": "function", "function": object{"name": "ActionSelector", "arguments": a.text}}}
	}
	return object{"message": message, "finish_reason": a.finish}
}

func (a answer) item(request Request) object {
	if a.call && request.Schema != "" {
		return object{"type": "function_call", "name": "ActionSelector", "arguments": a.text}
	}
	content := object{"type": "output_text", "text": a.text}
	if a.refusal != "" {
		content = object{"type": "refusal", "refusal": a.refusal}
	}
	return object{"type": "message", "role": "assistant", "content": []object{content}}
}

//go:build js && wasm

// The bridge between package core and the worker in ui/api/worker.ts. Each call runs in a
// goroutine of its own, and pauses now and then so that the worker can hear of a cancel.
package main

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"syscall/js"
	"time"

	"warpline/core"
)

// slice is the longest that a call works without a pause.
const slice = 25 * time.Millisecond

// memoryLimit makes the collector work harder well before WebAssembly's 4 GiB run out.
const memoryLimit = 2 << 30

type bridge struct {
	host        js.Value
	cancels     map[int]context.CancelFunc // by call
	simulations map[int]*held
}

func main() {
	debug.SetMemoryLimit(memoryLimit)
	b := &bridge{host: js.Global().Get("warplineHost"), cancels: map[int]context.CancelFunc{}, simulations: map[int]*held{}}
	b.host.Call("ready", map[string]any{"call": js.FuncOf(b.call), "cancel": js.FuncOf(b.cancel)})
	select {}
}

// call takes the call's number, its method, its simulation, its parameters as JSON, and its files.
func (b *bridge) call(_ js.Value, args []js.Value) any {
	id := args[0].Int()
	r := request{method: args[1].String(), simulation: args[2].Int(), params: []byte(args[3].String()), files: filesOf(args[4])}
	ctx, cancel := context.WithCancel(context.Background())
	b.cancels[id] = cancel
	go func() {
		defer delete(b.cancels, id)
		defer cancel()
		value, binary, err := b.serve(core.WithProgress(ctx, b.pacer(id)), r)
		b.answer(id, value, binary, err)
	}()
	return nil
}

func (b *bridge) cancel(_ js.Value, args []js.Value) any {
	if cancel := b.cancels[args[0].Int()]; cancel != nil {
		cancel()
	}
	return nil
}

// pacer returns the function that, once a slice, reports a call's progress and lets the worker read its messages.
func (b *bridge) pacer(id int) func(core.Progress) {
	last := time.Now()
	return func(progress core.Progress) {
		if time.Since(last) < slice {
			return
		}
		text, _ := json.Marshal(progress) // strings and integers always encode
		b.host.Call("progress", id, string(text))
		resumed := make(chan struct{})
		resume := js.FuncOf(func(js.Value, []js.Value) any {
			close(resumed)
			return nil
		})
		b.host.Call("pause", resume)
		<-resumed
		resume.Release()
		last = time.Now()
	}
}

func (b *bridge) answer(id int, value any, binary []byte, err error) {
	var text []byte
	if err == nil {
		text, err = json.Marshal(value)
	}
	if err != nil {
		text, _ = json.Marshal(struct {
			*core.Error
			Message string `json:"message"`
		}{core.Explain(err), err.Error()}) // strings and integers always encode
		b.host.Call("error", id, string(text))
		return
	}
	bytes := js.Global().Get("Uint8Array").New(len(binary))
	js.CopyBytesToJS(bytes, binary)
	b.host.Call("result", id, string(text), bytes)
}

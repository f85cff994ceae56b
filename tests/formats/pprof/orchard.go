// SPDX-License-Identifier: GPL-3.0-or-later

// Writes a heap profile with known allocations, and a CPU profile with labels.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
)

var kept [100]*[1024]byte
var sink *[4096]byte
var total int

//go:noinline
func plant() {
	for i := range kept {
		kept[i] = new([1024]byte)
	}
}

// Small enough to be inlined.
func pick() *[4096]byte {
	return new([4096]byte)
}

//go:noinline
func harvest() {
	for i := 0; i < 50; i++ {
		sink = pick()
	}
	sink = nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func userTime() int64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano()
}

//go:noinline
func spin(context.Context) {
	for start := userTime(); userTime()-start < 200e6; {
		for i := 0; i < 1e6; i++ {
			total += i
		}
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	check(err)
	return file
}

func main() {
	runtime.MemProfileRate = 1
	plant()
	harvest()
	runtime.GC()
	runtime.GC()
	check(pprof.WriteHeapProfile(create("heap.pb.gz")))

	check(pprof.StartCPUProfile(create("cpu.pb.gz")))
	pprof.Do(context.Background(), pprof.Labels("tree", "apple", "row", "1"), spin)
	pprof.Do(context.Background(), pprof.Labels("tree", "pear"), spin)
	pprof.StopCPUProfile()
}

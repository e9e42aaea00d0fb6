// This program has each kind of control flow that the rewriting must keep, and prints a digest of its course.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"sort"
)

var random = rand.New(rand.NewPCG(1, 2))

// tangle's loop has two ways in, and yields in the middle.
func tangle(n int) (steps int) {
	if n%2 == 1 {
		goto odd
	}
even:
	n /= 2
	steps++
	runtime.Gosched()
	if n%2 == 0 && n > 0 {
		goto even
	}
odd:
	if n > 1 {
		n = 3*n + 1
		steps++
		goto even
	}
	return steps
}

//go:noinline
func dispatch(code []uint8) (a int) {
	for _, op := range code {
		switch op {
		case 0:
			a++
		case 1:
			a *= 3
		case 2, 3:
			a ^= 0x55
		case 4:
			a -= 7
		case 6:
			runtime.Gosched()
		case 7:
			a >>= 1
		case 8:
			a += tangle(27)
		case 9:
			a = -a
		case 11:
			continue
		case 12:
			a |= 64
		case 200:
			a += 200
		default:
			a += int(op)
		}
		a %= 1_000_003
	}
	return a
}

func deep(n int) int {
	if n == 0 {
		runtime.GC()
		return 0
	}
	var frame [20]int
	for i := range frame {
		frame[i] = n * i
	}
	return deep(n-1) + frame[n%20]
}

//go:noinline
func fault(a, b *int, index int) (outcome string) {
	defer func() {
		if problem := recover(); problem != nil {
			for skip := 0; ; skip++ {
				if pc, _, line, _ := runtime.Caller(skip); runtime.FuncForPC(pc).Name() == "main.fault" {
					outcome = fmt.Sprint("line ", line)
					return
				}
			}
		}
	}()
	sum := *a
	sum += *b
	return fmt.Sprint(sum + []int{1, 2}[index])
}

func count(n int) int {
	if n == 0 {
		return 0
	}
	return count(n-1) + 1
}

func main() {
	if len(os.Args) > 1 {
		fmt.Println(count(500_000))
		return
	}
	results := make(chan int)
	for n := range 30 {
		go func() { results <- tangle(n + 1) }()
	}
	var steps []int
	for range 30 {
		steps = append(steps, <-results)
	}
	sort.Ints(steps)

	code := make([]uint8, 2000)
	for i := range code {
		code[i] = uint8(random.IntN(16) << (random.IntN(8) / 7 * 4))
	}
	one := 1
	fmt.Println(steps, dispatch(append(code, 200, 255)), deep(1000))
	fmt.Println(fault(nil, &one, 0), fault(&one, nil, 0), fault(&one, &one, 2), fault(&one, &one, 1))
	fmt.Println(regexp.MustCompile(`(\w+)@(\w+?)\.(com|org)`).FindStringSubmatch("to: krait@example.org"))
}

import classes from "./examples/classes.py";
import drawing from "./examples/drawing.py";
import guessing from "./examples/guessing.py";
import optimiser from "./examples/optimiser.py";
import primes from "./examples/primes.py";

export const examples: { title: string; source: string; tab: string }[] = [
  { title: "Counting primes", source: primes, tab: "output" },
  { title: "What the optimiser does", source: optimiser, tab: "passes" },
  { title: "From objects to machine code", source: classes, tab: "ssa" },
  { title: "A guessing game", source: guessing, tab: "output" },
  { title: "A snake on a canvas", source: drawing, tab: "output" },
];

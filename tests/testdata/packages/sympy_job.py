import sympy
from sympy import Matrix, Rational, cos, exp, oo, sin

x, y = sympy.symbols("x y")
f = sympy.Function("f")
print(sympy.factor(sympy.expand((x + 2 * y) ** 4 * (x - 1))))
print(sympy.integrate(x * exp(x), x), sympy.diff(sin(x) ** 2 / x, x), sympy.limit((1 + 1 / x) ** x, x, oo))
print(sympy.solve([x**2 + y - 3, x - y - 3], [x, y]), sympy.dsolve(f(x).diff(x) - 2 * f(x)))
print(sympy.simplify(sin(x) ** 2 + cos(x) ** 2), sympy.series(cos(x), x, 0, 6))
print(Matrix([[2, 1], [Rational(1, 3), 4]]).inv(), sympy.pi.evalf(50), sympy.factorint(2**64 + 1))
print(sympy.latex(sympy.sqrt(x) / 2), sympy.lambdify(x, sympy.sympify("x**2 + sin(x)"), "math")(1.5))
sympy.pprint(sympy.Integral(exp(-(x**2)), (x, 0, oo)), use_unicode=True)

"""Prints a program that moves each kind of element and asserts the result."""

INTEGERS = {"i1": 1, "i8": 8, "i16": 16, "i24": 24, "i40": 40, "i72": 72,
            "i128": 128}
FLOATS = {"f8E4M3FN": 8, "f16": 16, "bf16": 16, "f80": 80, "f128": 128}

# After b = y and b[1:97:3] = a[99:3:-3], with a = y except a[96] = x, only
# b[4] holds x.
FUNCTION = """
func.func @move{n}(%x: {t}, %y: {t}) {{
  %a = hpf.create : {a}
  %b = hpf.create : {b}
  hpf.section_assign %a[0:99] = %y : {a}, {t}
  hpf.section_assign %b[0:99] = %y : {b}, {t}
  hpf.set %a[96] = %x : {a}
  hpf.section_assign %b[1:97:3] = %a[99:3:-3] : {b}, {a}
  %whole = memref.alloca() : memref<100x{t}>
  hpf.gather %b into %whole : {b}, memref<100x{t}>
  %four = arith.constant 4 : index
  affine.for %i = 0 to 100 {{
    %isX = arith.cmpi eq, %i, %four : index
    %expected = arith.select %isX, %x, %y : {t}
    %got = hpf.get %b[%i] : {b}
    %gathered = affine.load %whole[%i] : memref<100x{t}>
    func.call @expect{n}(%got, %expected) : ({t}, {t}) -> ()
    func.call @expect{n}(%gathered, %expected) : ({t}, {t}) -> ()
  }}
  hpf.free %a : {a}
  hpf.free %b : {b}
  return
}}

func.func private @expect{n}(%l: {t}, %r: {t}) {{
  {compare}
  cf.assert %equal, "wrong element of type {t}"
  return
}}
"""


def kinds():
    """Yields a type, two constants of it and the ops that compare two."""
    for name, bits in {**INTEGERS, "index": 63}.items():
        yield (name, f"arith.constant {2 ** bits // 3 | 1} : {name}",
               f"arith.constant {2 ** bits // 3 * 2 & ~1} : {name}",
               f"%equal = arith.cmpi eq, %l, %r : {name}")
    for name, bits in FLOATS.items():
        yield (name, f"arith.constant 1.5 : {name}",
               f"arith.constant -3.0 : {name}",
               f"%lBits = arith.bitcast %l : {name} to i{bits}\n"
               f"%rBits = arith.bitcast %r : {name} to i{bits}\n"
               f"%equal = arith.cmpi eq, %lBits, %rBits : i{bits}")
    for part in ("f16", "f64", "f80"):
        name = f"complex<{part}>"
        yield (name, f"complex.constant [1.5 : {part}, 2.0 : {part}] : {name}",
               f"complex.constant [3.0 : {part}, 4.0 : {part}] : {name}",
               f"%equal = complex.eq %l, %r : {name}")


calls = []
for n, (t, x, y, compare) in enumerate(kinds()):
    print(FUNCTION.format(n=n, t=t, compare=compare,
                          a=f"!hpf.array<100x{t}, [cyclic(4)]>",
                          b=f"!hpf.array<100x{t}, [block]>"))
    calls += [f"%x{n} = {x}", f"%y{n} = {y}",
              f"func.call @move{n}(%x{n}, %y{n}) : ({t}, {t}) -> ()"]
print("func.func @main() {", *calls, "return", "}", sep="\n")

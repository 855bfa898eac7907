"""Prints a program that takes minima and maxima of floats in every way that a
loop can, on all short sequences of special values. It compares each loop with
its twin on memrefs, which stays sequential."""

from itertools import product

TYPES = {"array": "!hpf.array<4xf32, [cyclic]>", "memref": "memref<4xf32>"}


def choose(predicate, lhs, rhs):
    return (f"%test = arith.cmpf {predicate}, {lhs}, {rhs} : f32\n"
            f"%new = arith.select %test, {lhs}, {rhs} : f32")


# Each makes %new of %s and %x.
UPDATES = {
    "if_greater": choose("ogt", "%x", "%s"),
    "unless_less": choose("olt", "%s", "%x"),
    "unless_greater_twice": """%first = arith.cmpf ogt, %s, %x : f32
        %t = arith.select %first, %s, %x : f32
        %one = arith.constant 1.0 : f32
        """ + choose("ogt", "%t", "%one"),
    "maxnum": "%new = arith.maxnumf %s, %x : f32",
    "maximum": "%new = arith.maximumf %s, %x : f32",
}


def get(kind, name, place):
    op = "hpf.get" if kind == "array" else "memref.load"
    return f"{op} {name}[{place}] : {TYPES[kind]}"


def put(kind, place, value):
    return (f"hpf.set %b[{place}] = {value}" if kind == "array" else
            f"memref.store {value}, %b[{place}]") + f" : {TYPES[kind]}"


def into_scalar(kind, update):
    return f"""%initial = {get(kind, "%b", "%c0")}
        %last = affine.for %i = 1 to 4 iter_args(%s = %initial) -> f32 {{
          %x = {get(kind, "%a", "%i")}
          {update}
          affine.yield %new : f32
        }}
        {put(kind, "%c0", "%last")}"""


def into_element(kind, update, place="arith.constant 0 : index"):
    return f"""affine.for %i = 1 to 4 {{
          %x = {get(kind, "%a", "%i")}
          %k = {place}
          %s = {get(kind, "%b", "%k")}
          {update}
          {put(kind, "%k", "%new")}
        }}"""


def into_table(kind, update):
    return into_element(kind, update, "arith.divui %i, %c3 : index")


def print_loop(name, kind, body):
    print(f"""func.func @{name}_{kind}(%a: {TYPES[kind]} {{hpf.noalias}},
                                     %b: {TYPES[kind]} {{hpf.noalias}}) {{
        %c0 = arith.constant 0 : index
        %c3 = arith.constant 3 : index
        {body}
        return
      }}""")


def print_check(name):
    array, memref = TYPES.values()
    # Only for this op does the sign of a zero not depend on the order.
    differs = ("""%p = arith.bitcast %x : f32 to i32
                  %q = arith.bitcast %y : f32 to i32
                  %differs = arith.cmpi ne, %p, %q : i32"""
               if name.startswith("maximum") else
               "%differs = arith.cmpf une, %x, %y : f32")
    print(f"""scf.execute_region {{
        memref.copy %values, %expected : {memref} to {memref}
        hpf.scatter %values into %b : {memref}, {array}
        func.call @{name}_memref(%values, %expected)
            : ({memref}, {memref}) -> ()
        func.call @{name}_array(%a, %b) : ({array}, {array}) -> ()
        hpf.gather %b into %found : {array}, {memref}
        affine.for %i = 0 to 4 {{
          %x = memref.load %found[%i] : {memref}
          %y = memref.load %expected[%i] : {memref}
          {differs}
          %xIsNumber = arith.cmpf ord, %x, %x : f32
          %yIsNumber = arith.cmpf ord, %y, %y : f32
          %matters = arith.ori %xIsNumber, %yIsNumber : i1
          %isWrong = arith.andi %differs, %matters : i1
          scf.if %isWrong {{ vector.print str "{name} is wrong\\n" }}
        }}
        scf.yield
      }}""")


def main():
    array, memref = TYPES.values()
    names = []
    for (form, update), nest in product(
            UPDATES.items(), [into_scalar, into_element, into_table]):
        names.append(f"{form}_{nest.__name__}")
        for kind in TYPES:
            print_loop(names[-1], kind, nest(kind, update))

    print(f"""memref.global constant @specials : memref<5xf32> =
          dense<[0x7FC00000, 0xFF800000, -0.0, 0.0, 2.0]>
      func.func @main() {{
        %specials = memref.get_global @specials : memref<5xf32>
        %a = hpf.create : {array}
        %b = hpf.create : {array}""")
    for name in ("values", "expected", "found"):
        print(f"%{name} = memref.alloca() : {memref}")
    print(f"""affine.for %case = 0 to 625 {{
        affine.for %i = 0 to 4 iter_args(%rest = %case) -> index {{
          %c5 = arith.constant 5 : index
          %digit = arith.remui %rest, %c5 : index
          %x = memref.load %specials[%digit] : memref<5xf32>
          memref.store %x, %values[%i] : {memref}
          %higher = arith.divui %rest, %c5 : index
          affine.yield %higher : index
        }}
        hpf.scatter %values into %a : {memref}, {array}""")
    for name in names:
        print_check(name)
    print('}\nvector.print str "done\\n"\nreturn\n}')


if __name__ == "__main__":
    main()

"""usage: translate.py FILE [SEED]

Prints a program that runs each nest of FILE, lowered as a Fortran front end
would, and fails unless it leaves what Python's own run of the nest leaves.
SEED chooses the distributions. oracle.py describes the language of FILE.
"""

import ast
import itertools
import random
import sys

import oracle

ARITHMETIC = {
    "Add": ("addi", "addf"), "Sub": ("subi", "subf"), "Mult": ("muli", "mulf"),
    "min": ("minsi", "minimumf"), "max": ("maxsi", "maximumf"),
    "mod": ("remsi", "remf"), "BitXor": ("xori", None),
}
PREDICATES = {
    "Lt": ("slt", "olt"), "LtE": ("sle", "ole"), "Gt": ("sgt", "ogt"),
    "GtE": ("sge", "oge"), "Eq": ("eq", "oeq"), "NotEq": ("ne", "une"),
}
FORMATS = ["block", "block", "cyclic", "cyclic(2)", "cyclic(5)"]


def element_type(name):
    return "i32" if "i" <= name[0] <= "n" else "f64"


def shaped(name):
    extents = oracle.SHAPES.get(name, ())
    return "x".join([*map(str, extents), element_type(name)])


def memref_type(name):
    return f"memref<{shaped(name)}>"


def variable_type(name):
    return f"!{name}" if name in oracle.DISTRIBUTED else memref_type(name)


def signature(attributes=""):
    return ", ".join(f"%{name}: {variable_type(name)}{attributes}"
                     for name in oracle.VARIABLES)


def call(function):
    operands = ", ".join(f"%{name}" for name in oracle.VARIABLES)
    types = ", ".join(map(variable_type, oracle.VARIABLES))
    return f"func.call @{function}({operands}) : ({types})"


class Translator:
    """Prints the ops of nests. An expression yields a name and a type."""

    def __init__(self, path):
        self.path = path
        self.names = (f"%{number}" for number in itertools.count())

    def place(self, node):
        return f'loc("{self.path}":{node.lineno}:{node.col_offset + 1})'

    def op(self, text):
        name = next(self.names)
        print(f"{name} = {text}")
        return name

    def constant(self, value, type="i32"):
        return self.op(f"arith.constant {value} : {type}")

    def integer(self, op, lhs, rhs):
        return self.op(f"arith.{op} {lhs}, {rhs} : i32")

    def index(self, value):
        return self.op(f"arith.index_cast {value} : i32 to index")

    def convert(self, value, old, new):
        op = "sitofp" if new == "f64" else "fptosi"
        if old == new:
            return value
        return self.op(f"arith.{op} {value} : {old} to {new}")

    def value(self, node, type="i32"):
        return self.convert(*self.expression(node), type)

    def pair(self, *nodes):
        values = [self.expression(node) for node in nodes]
        type = min(type for _, type in values)
        return ", ".join(self.convert(*each, type) for each in values), type

    def arithmetic(self, key, node, lhs, rhs):
        operands, type = self.pair(lhs, rhs)
        op = ARITHMETIC[key][type == "f64"]
        return self.op(
            f"arith.{op} {operands} : {type} {self.place(node)}"), type

    def element(self, node):
        if isinstance(node, ast.Name):
            return node.id, f"%{node.id}[]"
        subscripts = ", ".join(
            self.index(self.integer("subi", self.value(each), "%one"))
            for each in getattr(node.slice, "elts", [node.slice]))
        return node.value.id, f"%{node.value.id}[{subscripts}]"

    def expression(self, node):
        match node:
            case ast.Constant(value):
                return self.constant(value), "i32"
            case ast.UnaryOp(ast.USub(), ast.Constant(value)):
                return self.constant(-value), "i32"
            case ast.BinOp(lhs, op, rhs):
                return self.arithmetic(type(op).__name__, node, lhs, rhs)
            case ast.Call(ast.Name(name), [lhs, rhs]):
                return self.arithmetic(name, node, lhs, rhs)
            case ast.Call(ast.Name(name), [argument]):
                return self.op(
                    f"func.call @{name}({self.value(argument, 'f64')}) "
                    f": (f64) -> f64 {self.place(node)}"), "f64"
            case ast.Compare(lhs, [op], [rhs]):
                operands, kind = self.pair(lhs, rhs)
                predicate = PREDICATES[type(op).__name__][kind == "f64"]
                return self.op(f"arith.cmp{kind[0]} {predicate}, {operands} "
                               f": {kind}"), "i1"
        name, element = self.element(node)
        op = "hpf.get" if name in oracle.DISTRIBUTED else "memref.load"
        return self.op(f"{op} {element} : {variable_type(name)} "
                       f"{self.place(node)}"), element_type(name)

    def store(self, node, value, type):
        name, element = self.element(node)
        value = self.convert(value, type, element_type(name))
        text = (f"hpf.set {element} = {value}" if name in oracle.DISTRIBUTED
                else f"memref.store {value}, {element}")
        print(f"{text} : {variable_type(name)} {self.place(node)}")

    def loop(self, node):
        first, last, *rest = node.iter.args
        step = ast.literal_eval(rest[0]) if rest else 1
        first, last = self.value(first), self.value(last)
        stride = self.constant(step)
        span = self.integer("addi", self.integer("subi", last, first), stride)
        trips = self.integer("divsi", span, stride)
        # A loop that descends counts its trips, and carries its variable.
        bounds = ((first, self.integer("addi", last, "%one"), stride)
                  if step > 0 else ("%zero", trips, "%one"))
        index, carried = next(self.names), next(self.names)
        header = "scf.for {} = {} to {} step {}".format(
            index, *map(self.index, bounds))
        if step > 0:
            print(header, "{")
            carried = self.op(f"arith.index_cast {index} : index to i32")
        else:
            self.op(f"{header} iter_args({carried} = {first}) -> i32 {{")
        self.store(node.target, carried, "i32")
        self.block(node.body)
        if step < 0:
            print("scf.yield", self.integer("addi", carried, stride), ": i32")
        is_independent = node.iter.func.id == "independent"
        print("}", "{hpf.independent}" * is_independent, self.place(node))
        trips = self.integer("maxsi", trips, "%zero")
        final = self.integer("addi", first,
                             self.integer("muli", trips, stride))
        self.store(node.target, final, "i32")

    def block(self, nodes):
        for node in nodes:
            match node:
                case ast.Assign([target], value):
                    self.store(target, *self.expression(value))
                case ast.If(test, body, orelse):
                    print(f"scf.if {self.value(test, 'i1')} {{")
                    self.block(body)
                    print("} else {")
                    self.block(orelse)
                    print("}", self.place(node))
                case _:
                    self.loop(node)

    def function(self, node):
        print(f"func.func @{node.name}({signature(' {hpf.noalias}')}) {{")
        print("%zero = arith.constant 0 : i32\n%one = arith.constant 1 : i32")
        print("%temp = memref.alloca() : memref<f64>")
        self.block(node.body)
        print("return\n}")


def print_types(seed):
    choice = random.Random(seed).choice
    for name in oracle.DISTRIBUTED:
        formats = choice(FORMATS)
        if len(oracle.SHAPES[name]) == 2:
            formats = choice([f"*, {formats}", f"{formats}, *",
                              f"{formats}, {choice(FORMATS)}"])
        print(f"!{name} = !hpf.array<{shaped(name)}, [{formats}]>")


def print_fill():
    for name in oracle.VARIABLES:
        values = oracle.initial_values(name)
        if element_type(name) == "f64":
            values = values.astype(float)
        print(f"memref.global constant @{name}0 : {memref_type(name)} = "
              f"dense<{values.tolist()}>")
    print(f"func.func @fill({signature()}) attributes {{no_inline}} {{")
    for name in oracle.VARIABLES:
        type = memref_type(name)
        print(f"%{name}0 = memref.get_global @{name}0 : {type}")
        print(f"hpf.scatter %{name}0 into %{name} : {type}, !{name}"
              if name in oracle.DISTRIBUTED
              else f"memref.copy %{name}0, %{name} : {type} to {type}")
    print("return\n}")


def print_digest():
    print(f"func.func @digest({signature()}) -> i64 attributes {{no_inline}}")
    print("{\n%hash = memref.alloca() : memref<i64>")
    print("%zero = arith.constant 0 : i64")
    print(f"%factor = arith.constant {oracle.HASH_FACTOR} : i64")
    print("memref.store %zero, %hash[] : memref<i64>")
    for name in oracle.VARIABLES:
        source, type = f"%{name}", memref_type(name)
        if name in oracle.DISTRIBUTED:
            source += "_copy"
            print(f"{source} = memref.alloca() : {type}")
            print(f"hpf.gather %{name} into {source} : !{name}, {type}")
        extents = oracle.SHAPES.get(name, ())
        indices = ["%row", "%column"][:len(extents)]
        print("scf.execute_region {")
        for index, extent in zip(indices, extents):
            print(f"affine.for {index} = 0 to {extent} {{")
        widen = "extsi" if element_type(name) == "i32" else "fptosi"
        print(f"""%x = memref.load {source}[{", ".join(indices)}] : {type}
                  %wide = arith.{widen} %x : {element_type(name)} to i64
                  %old = memref.load %hash[] : memref<i64>
                  %scaled = arith.muli %old, %factor : i64
                  %new = arith.addi %scaled, %wide : i64
                  memref.store %new, %hash[] : memref<i64>""")
        print("}" * len(extents), "scf.yield }")
    print("%all = memref.load %hash[] : memref<i64>\nreturn %all : i64\n}")


def print_main(nests):
    print("func.func @main() -> i32 {\n%status0 = arith.constant 0 : i32")
    for name in oracle.VARIABLES:
        op = "hpf.create" if name in oracle.DISTRIBUTED else "memref.alloca()"
        print(f"%{name} = {op} : {variable_type(name)}")
    for number, nest in enumerate(nests):
        print(f"""%status{number + 1} = scf.execute_region -> i32 {{
            {call("fill")} -> ()
            {call(nest.name)} -> ()
            %found = {call("digest")} -> i64
            %expected = arith.constant {oracle.run(nest)} : i64
            %isWrong = arith.cmpi ne, %found, %expected : i64
            scf.if %isWrong {{ vector.print str "{nest.name} is wrong\\n" }}
            %fault = arith.extui %isWrong : i1 to i32
            %status = arith.ori %status{number}, %fault : i32
            scf.yield %status : i32 }}""")
    print(f"return %status{len(nests)} : i32\n}}")


def main(path, seed="0"):
    with open(path) as file:
        nests = ast.parse(file.read()).body
    print_types(int(seed))
    print("""func.func @square(%x: f64) -> f64 attributes {hpf.pure} {
               %y = arith.mulf %x, %x : f64
               return %y : f64 }
             func.func @impure(%x: f64) -> f64 { return %x : f64 }""")
    for nest in nests:
        Translator(path).function(nest)
    print_fill()
    print_digest()
    print_main(nests)


if __name__ == "__main__":
    main(*sys.argv[1:])

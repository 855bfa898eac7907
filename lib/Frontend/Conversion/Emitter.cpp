//===- Emitter.cpp - Calling the runtime from Flang's code ----------------===//

#include "Emitter.h"

#include "Warnings.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Emitter::Emitter(Program &program, Operation *op)
    : FirOpBuilder(op, program.kinds, &program.symbols), program(program),
      loc(op->getLoc()) {}

Value Emitter::getWord(int64_t number) {
  return createIntegerConstant(loc, getI64Type(), number);
}

Value Emitter::toWord(Value number) {
  return createConvert(loc, getI64Type(), number);
}

Value Emitter::toIndex(Value number) {
  return createConvert(loc, getIndexType(), number);
}

Type Emitter::getPointerType() { return getRefType(getI8Type()); }

Value Emitter::toPointer(Value address) {
  return createConvertWithVolatileCast(loc, getPointerType(), address);
}

Value Emitter::getString(StringRef text) {
  return toPointer(fir::getBase(
      fir::factory::createStringLiteral(*this, loc, text.str() + '\0')));
}

Value Emitter::getSite() { return getString(describePlace(loc)); }

Value Emitter::allocate(Type type) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(getEntryBlock());
  return fir::AllocaOp::create(*this, loc, type);
}

Value Emitter::allocateWords(int64_t count) {
  return allocate(fir::SequenceType::get({count}, getI64Type()));
}

Value Emitter::getWordAddress(Value words, int64_t position) {
  return fir::CoordinateOp::create(*this, loc, getRefType(getI64Type()), words,
                                   getWord(position));
}

Value Emitter::loadWord(Value words, int64_t position) {
  return fir::LoadOp::create(*this, loc, getWordAddress(words, position));
}

Value Emitter::storeWords(ValueRange numbers) {
  Value words = allocateWords(std::ssize(numbers));
  for (auto [position, number] : llvm::enumerate(numbers))
    fir::StoreOp::create(*this, loc, toWord(number),
                         getWordAddress(words, position));
  return words;
}

Value Emitter::call(StringRef name, ValueRange arguments, Type resultType) {
  auto untyped = llvm::map_to_vector(arguments, [&](Value argument) {
    if (isa<fir::BaseBoxType>(argument.getType()))
      return createConvertWithVolatileCast(
          loc, fir::BoxType::get(getNoneType()), argument);
    return fir::isa_ref_type(argument.getType()) ? toPointer(argument)
                                                 : argument;
  });
  func::FuncOp callee = getNamedFunction(name);
  if (!callee)
    callee = createFunction(
        loc, name,
        getFunctionType(ValueRange(untyped).getTypes(),
                        resultType ? TypeRange(resultType) : TypeRange()));
  auto op = fir::CallOp::create(*this, loc, callee, untyped);
  return resultType ? op.getResult(0) : Value();
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

SmallVector<Value> Emitter::ifPresent(Value variable, TypeRange types,
                                      function_ref<SmallVector<Value>()> emit) {
  auto declare = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  if (!declare || !declare.isOptional())
    return emit();
  Value isPresent = fir::IsPresentOp::create(*this, loc, getI1Type(), variable);
  auto branch =
      fir::IfOp::create(*this, loc, types, isPresent, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(&branch.getThenRegion().front());
  SmallVector<Value> results = emit();
  if (types.empty())
    return {};
  fir::ResultOp::create(*this, loc, results);
  setInsertionPointToStart(&branch.getElseRegion().front());
  for (Value &result : results)
    result = isa<fir::BaseBoxType>(result.getType())
                 ? Value(fir::AbsentOp::create(*this, loc, result.getType()))
                 : fir::ZeroOp::create(*this, loc, result.getType());
  fir::ResultOp::create(*this, loc, results);
  return branch.getResults();
}

Value Emitter::getAddress(Value variable) {
  return ifPresent(variable, getPointerType(),
                   [&] {
                     Value base = hlfir::Entity(variable).getFirBase();
                     if (fir::isBoxAddress(base.getType()))
                       base = fir::LoadOp::create(*this, loc, base);
                     if (isa<fir::BaseBoxType>(base.getType()))
                       base = fir::BoxAddrOp::create(*this, loc, base);
                     return SmallVector<Value>{toPointer(base)};
                   })
      .front();
}

Value Emitter::getBox(Value variable) {
  return hlfir::genVariableBox(loc, *this, hlfir::Entity(variable));
}

Value Emitter::getLowerBound(Value variable, int64_t dimension) {
  return ifPresent(variable, getIndexType(),
                   [&] {
                     return SmallVector<Value>{toIndex(hlfir::genLBound(
                         loc, *this, hlfir::Entity(variable), dimension))};
                   })
      .front();
}

Value Emitter::getExtent(Value variable, int64_t dimension) {
  if (isa<hlfir::ExprType>(variable.getType()))
    return hlfir::getIndexExtents(
        loc, *this,
        hlfir::genShape(loc, *this, hlfir::Entity(variable)))[dimension];
  // An assumed size is -1, and stands for more than any section needs.
  constexpr int64_t kAssumedExtent = int64_t{1} << 31;
  Value extent = ifPresent(variable, getIndexType(), [&] {
    return SmallVector<Value>{toIndex(
        hlfir::genExtent(loc, *this, hlfir::Entity(variable), dimension))};
  })[0];
  Value isAssumed = arith::CmpIOp::create(*this, loc, arith::CmpIPredicate::slt,
                                          extent, toIndex(getWord(0)));
  return arith::SelectOp::create(*this, loc, isAssumed,
                                 toIndex(getWord(kAssumedExtent)), extent);
}

Value Emitter::getSubscripts(hlfir::DeclareOp variable,
                             hlfir::DesignateOp section) {
  static_assert(sizeof(layout::Subscript) == 4 * sizeof(int64_t));
  SmallVector<Value> words;
  Value zero = getWord(0);
  Value one = getWord(1);
  auto subtract = [&](Value lhs, Value rhs) -> Value {
    return arith::SubIOp::create(*this, loc, toWord(lhs), toWord(rhs));
  };
  size_t next = 0;
  for (int64_t dimension : llvm::seq(getRank(variable.getBase()))) {
    if (!section) {
      Value extent = getExtent(variable.getBase(), dimension);
      words.append({zero, subtract(extent, one), one, zero});
      continue;
    }
    ValueRange indices = section.getIndices().drop_front(next);
    Value origin = getLowerBound(variable.getBase(), dimension);
    Value lower = subtract(indices[0], origin);
    bool isTriplet = section.getIsTriplet()[dimension];
    if (isTriplet)
      words.append({lower, subtract(indices[1], origin), indices[2], zero});
    else
      words.append({lower, lower, one, one});
    next += isTriplet ? 3 : 1;
  }
  return storeWords(words);
}

/// Builds an `rt::CopyFunction`, which all files share.
static void buildCopyFunction(ModuleOp statements, StringRef name, int64_t rank,
                              int64_t elementBytes) {
  Location loc = NameLoc::get(
      StringAttr::get(statements.getContext(), "remapping, gathering and I/O"),
      statements.getLoc());
  auto builder = OpBuilder::atBlockEnd(statements.getBody());
  Type element = elementBytes > 16
                     ? Type(ComplexType::get(builder.getF128Type()))
                     : builder.getIntegerType(8 * elementBytes);
  Type array =
      ArrayType::get(SmallVector<int64_t>(rank, layout::kUnknown), element);
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  auto function = func::FuncOp::create(
      builder, loc, name,
      builder.getFunctionType({array, pointer, array, pointer}, {}));
  function->setAttr("llvm.linkage",
                    builder.getAttr<LLVM::LinkageAttr>(LLVM::Linkage::WeakODR));
  builder.setInsertionPointToStart(function.addEntryBlock());
  auto read = [&](Value subscripts) {
    auto load = [&](int64_t position) -> Value {
      Value address = LLVM::GEPOp::create(
          builder, loc, pointer, builder.getI64Type(), subscripts,
          LLVM::GEPArg(static_cast<int32_t>(position)));
      return arith::IndexCastOp::create(
          builder, loc, builder.getIndexType(),
          LLVM::LoadOp::create(builder, loc, builder.getI64Type(), address));
    };
    return llvm::map_to_vector(llvm::seq(rank), [&](int64_t index) {
      return MixedSubscript{load(4 * index), load(4 * index + 1),
                            load(4 * index + 2)};
    });
  };
  auto target = read(function.getArgument(1));
  auto source = read(function.getArgument(3));
  SectionAssignOp::create(builder, loc, function.getArgument(0), target,
                          function.getArgument(2), source);
  func::ReturnOp::create(builder, loc);
}

Value Emitter::getCopyFunction(int64_t rank, int64_t elementBytes) {
  std::string name = llvm::formatv("hpf.copy.{0}.{1}", rank, elementBytes);
  FunctionType type = getFunctionType({}, {});
  if (!getNamedFunction(name)) {
    createFunction(loc, name, type);
    buildCopyFunction(program.statements, name, rank, elementBytes);
  }
  return toPointer(
      fir::AddrOfOp::create(*this, loc, type, getSymbolRefAttr(name)));
}

SmallVector<Value> Emitter::describe(StringRef name, Value box) {
  return {getSite(), getString(getSourceName(name)),
          getCopyFunction(getRank(box), getElementBytes(box)), box};
}

void Emitter::adopt(hlfir::DeclareOp variable, bool hasValues) {
  ifPresent(variable.getBase(), {}, [&] {
    SmallVector<Value> arguments =
        describe(variable.getUniqName(), getBox(variable.getBase()));
    arguments.push_back(getWord(hasValues));
    call("hpfFortranAdopt", arguments);
    return SmallVector<Value>();
  });
}

//===----------------------------------------------------------------------===//
// Mappings
//===----------------------------------------------------------------------===//

Value Emitter::getWordGlobal(StringRef name, StringAttr linkage,
                             int64_t value) {
  fir::GlobalOp global = getNamedGlobal(name);
  if (!global)
    global = createGlobal(loc, getI64Type(), name, linkage,
                          getI64IntegerAttr(value));
  return fir::AddrOfOp::create(*this, loc, global.resultType(),
                               global.getSymbol());
}

Value Emitter::getMarkerSlot(int64_t marker, int64_t operand) {
  return getWordGlobal(
      llvm::formatv("hpf.marker.{0}.{1}", marker, operand).str(),
      createInternalLinkage(), 0);
}

static std::string nameDummyWord(StringRef procedure, unsigned position) {
  return llvm::formatv("hpf.dummy.{0}.{1}", procedure, position);
}

Value Emitter::getDummyWord(StringRef procedure, unsigned position,
                            int64_t assumed) {
  return getWordGlobal(nameDummyWord(procedure, position), createWeakLinkage(),
                       assumed);
}

void Emitter::defineDummyWord(StringRef procedure, unsigned position,
                              int64_t usage) {
  createGlobal(loc, getI64Type(), nameDummyWord(procedure, position),
               /*linkage=*/{}, getI64IntegerAttr(usage));
}

/// The variable if it is declared before the insertion point, and present.
Value Emitter::findVisible(StringRef uniqueName) {
  Block *entry = getEntryBlock();
  for (Block *block : {getBlock(), entry}) {
    auto end = block == getBlock() ? getInsertionPoint() : block->end();
    for (Operation &op : llvm::make_range(block->begin(), end)) {
      if (op.isAncestor(getBlock()->getParentOp()))
        break;
      auto declare = dyn_cast<hlfir::DeclareOp>(op);
      if (declare && declare.getUniqName() == uniqueName &&
          !cast<fir::FortranVariableOpInterface>(op).isOptional())
        return declare.getBase();
    }
  }
  return nullptr;
}

Value Emitter::evaluate(const Number &number, Value self) {
  using enum Number::Kind;
  if (number.kind == Constant)
    return getWord(number.value);
  if (number.kind == NumProcessors)
    return call("hpfNumRanks", {}, getI64Type());
  if (number.kind == Operand)
    return fir::LoadOp::create(*this, loc,
                               getMarkerSlot(number.marker, number.value));
  if (number.kind == LowerBound || number.kind == UpperBound) {
    // In place of an array that is not there, the variable is its own template.
    Value other = findVisible(number.variable);
    Value array = other ? other : self;
    int64_t dimension = std::min(number.value, getRank(array) - 1);
    Value lower = toWord(getLowerBound(array, dimension));
    if (number.kind == LowerBound)
      return lower;
    Value end = arith::AddIOp::create(*this, loc, lower,
                                      toWord(getExtent(array, dimension)));
    return arith::SubIOp::create(*this, loc, end, getWord(1));
  }

  Value lhs = evaluate(number.operands[0], self);
  Value rhs = evaluate(number.operands[1], self);
  switch (number.kind) {
  case Add:
    return arith::AddIOp::create(*this, loc, lhs, rhs);
  case Subtract:
    return arith::SubIOp::create(*this, loc, lhs, rhs);
  case Multiply:
    return arith::MulIOp::create(*this, loc, lhs, rhs);
  case Min:
    return arith::MinSIOp::create(*this, loc, lhs, rhs);
  case Max:
    return arith::MaxSIOp::create(*this, loc, lhs, rhs);
  default:
    // A division by 0 gives 0, which the runtime reports where it matters.
    Value isZero = arith::CmpIOp::create(*this, loc, arith::CmpIPredicate::eq,
                                         rhs, getWord(0));
    return arith::DivSIOp::create(
        *this, loc, arith::SelectOp::create(*this, loc, isZero, rhs, lhs),
        arith::SelectOp::create(*this, loc, isZero, getWord(1), rhs));
  }
}

void Emitter::map(Value image, Value self, const Mapping &mapping,
                  bool remaps) {
  static_assert(sizeof(rt::StatedAxis) == 8 * sizeof(int64_t));
  if (mapping.empty())
    return;
  SmallVector<Value> words;
  for (const Axis &axis : mapping) {
    words.append(
        {getWord(llvm::to_underlying(axis.format)), getWord(axis.dimension)});
    Number one{.value = 1};
    Number processors{.value = axis.format == layout::Format::Undistributed};
    for (const Number &number :
         {axis.lower, axis.upper, axis.blockSize.value_or(one),
          axis.processors.value_or(processors), axis.stride, axis.offset})
      words.push_back(evaluate(number, self));
  }
  call("hpfFortranMap", {getSite(), image, storeWords(words),
                         getWord(std::ssize(mapping)), getWord(remaps)});
}

void Emitter::map(hlfir::DeclareOp variable) {
  map(getAddress(variable.getBase()), variable.getBase(),
      program.getMapped(variable).mapping, /*remaps=*/false);
}

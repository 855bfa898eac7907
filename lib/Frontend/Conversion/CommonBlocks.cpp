//===- CommonBlocks.cpp - Agreeing on distributed members -----------------===//
//
// A variable is known by its address, so procedures may give a member different
// mappings: the first to run decides. They must agree on where the distributed
// members lie, and on their shapes.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace mlir;
using namespace hpf::fortran;

static fir::GlobalOp findCommonBlock(Program &program,
                                     hlfir::DeclareOp declare) {
  fir::AddrOfOp address = declare.getStorage() ? findGlobal(declare) : nullptr;
  if (!address)
    return nullptr;
  // The storage of static variables that are only equivalenced has such a name.
  StringRef name = address.getSymbol().getRootReference();
  return name.starts_with("_Q") ? nullptr
                                : program.symbols.lookup<fir::GlobalOp>(name);
}

static Type getStorageType(hlfir::DeclareOp declare) {
  return fir::unwrapRefType(declare.getMemref().getType());
}

static uint64_t getEnd(Program &program, hlfir::DeclareOp declare) {
  auto size =
      fir::getTypeSizeAndAlignment(declare.getLoc(), getStorageType(declare),
                                   DataLayout(program.module), program.kinds);
  return declare.getStorageOffset() + (size ? size->first : 1);
}

/// Distributes `member` if it is `mapped` under another name.
static void reconcile(Program &program, hlfir::DeclareOp member,
                      hlfir::DeclareOp mapped) {
  if (member.getStorageOffset() == mapped.getStorageOffset() &&
      member.getMemref().getType() == mapped.getMemref().getType() &&
      !cast<fir::FortranVariableOpInterface>(*member).isTarget()) {
    if (!member->hasAttr(kDistributedAttrName))
      program.distribute(member, program.getMapped(mapped));
    return;
  }
  if (member->use_empty() ||
      member.getStorageOffset() >= getEnd(program, mapped) ||
      mapped.getStorageOffset() >= getEnd(program, member))
    return;
  InFlightDiagnostic error =
      member.emitError() << "'" << getSourceName(member.getUniqName())
                         << "' shares its place in a COMMON block with the "
                            "distributed array '"
                         << getSourceName(mapped.getUniqName())
                         << "', but differs from it in offset, shape or type";
  error.attachNote(mapped.getLoc()) << "which is declared here";
  program.hasFailed = true;
}

/// Defines a symbol in a section group that is named for `signature`. A linker
/// merges equal groups, and finds the symbol twice in unequal ones.
static void emitLinkCheck(ModuleOp statements, StringRef block,
                          StringRef signature) {
  Location loc = statements.getLoc();
  auto builder = OpBuilder::atBlockEnd(statements.getBody());
  block.consume_back("_");
  std::string prefix = ("hpf.common." + block).str();
  auto groups = LLVM::ComdatOp::create(builder, loc, prefix);
  std::string group =
      prefix + "." + llvm::utohexstr(llvm::xxh3_64bits(signature));
  auto symbol = LLVM::GlobalOp::create(
      builder, loc, builder.getI8Type(), /*isConstant=*/true,
      LLVM::Linkage::External, prefix + ".is_mapped_differently_in_two_files",
      builder.getI8IntegerAttr(0));
  symbol.setComdatAttr(
      SymbolRefAttr::get(groups.getSymNameAttr(),
                         FlatSymbolRefAttr::get(builder.getContext(), group)));
  builder.setInsertionPointToEnd(&groups.getBody().front());
  LLVM::ComdatSelectorOp::create(builder, loc, group,
                                 LLVM::comdat::Comdat::Any);
}

void hpf::fortran::unifyCommonBlocks(Program &program) {
  llvm::MapVector<fir::GlobalOp, SmallVector<hlfir::DeclareOp>> blocks;
  program.module.walk([&](hlfir::DeclareOp declare) {
    if (fir::GlobalOp block = findCommonBlock(program, declare))
      blocks[block].push_back(declare);
  });
  for (auto &[block, members] : blocks) {
    std::set<std::string> signature;
    for (hlfir::DeclareOp mapped : members) {
      std::string entry;
      llvm::raw_string_ostream(entry)
          << mapped.getStorageOffset() << getStorageType(mapped);
      if (mapped->hasAttr(kDistributedAttrName) &&
          signature.insert(entry).second)
        for (hlfir::DeclareOp member : members)
          reconcile(program, member, mapped);
    }
    emitLinkCheck(program.statements, block.getSymName(),
                  llvm::join(signature, ""));
  }
}

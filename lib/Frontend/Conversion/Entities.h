//===- Entities.h - Questions about HLFIR's variables -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_ENTITIES_H
#define HPF_LIB_FRONTEND_CONVERSION_ENTITIES_H

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"

namespace hpf::fortran {

/// Marks the `hlfir.declare` of each distributed variable.
inline constexpr llvm::StringLiteral kDistributedAttrName = "hpf.distributed";

/// Says why a statement or a loop has no parallel form.
inline constexpr llvm::StringLiteral kObstacleAttrName = "hpf.obstacle";

/// The address or box of which `value` is a part or another form, or null.
mlir::Value getViewSource(mlir::Value value);

/// The outermost variable of which `value` is a view, or null.
hlfir::DeclareOp findDeclaration(mlir::Value value);

/// The same if that is distributed.
hlfir::DeclareOp findDistributed(mlir::Value value);

/// Looks through what only changes the form of a variable: conversions, boxes
/// and copies that make it contiguous.
mlir::Value stripBoxes(mlir::Value value);

/// Whether `value` is all of the distributed variable that it is a view of.
bool isWholeVariable(mlir::Value value);

/// The designator that selects from the distributed variable itself on the way
/// to `value`, or null.
hlfir::DesignateOp findSection(mlir::Value value);

/// Whether the user may read or write the operand's elements.
bool touchesElements(mlir::OpOperand &use);

/// Whether `op`, an op in it or an expression that they take touches the
/// elements of a distributed variable.
bool usesDistributed(mlir::Operation *op);

/// Whether `op` only ends the life of an expression.
bool isCleanup(mlir::Operation *op);

/// `op` has no other users.
void eraseWithCleanups(mlir::Operation *op);

/// The outermost op around `op` whose regions do not run where they stand, such
/// as an elemental expression or a FORALL, or else `op`.
mlir::Operation *getEnclosingStatement(mlir::Operation *op);

/// The address at which `op` assigns something, or null.
mlir::Value getAssignedAddress(mlir::Operation *op);

/// The store with which each iteration of a DO loop sets its variable, or null.
fir::StoreOp getIndexStore(fir::DoLoopOp loop);

/// Empty unless `op` is a direct call.
llvm::StringRef getCalleeName(mlir::Operation *op);

bool isInputOrOutput(mlir::Operation *op);
bool isHostAssociated(hlfir::DeclareOp declare);
bool isEquivalenced(hlfir::DeclareOp declare);
bool isAssociateName(hlfir::DeclareOp declare);

/// Whether a pointer or another name may reach the variable.
bool mayHaveOtherNames(mlir::Value variable);

/// The global that holds a static variable, or null.
fir::AddrOfOp findGlobal(hlfir::DeclareOp declare);

/// The name as the program spells it, in lower case.
std::string getSourceName(llvm::StringRef uniqueName);

/// Looks through conversions.
std::optional<int64_t> getConstant(mlir::Value value);

int64_t getRank(mlir::Value entity);

/// The type that holds a number or a logical value in the upstream dialects, or
/// null for other types.
mlir::Type convertType(mlir::Type type);

/// The size of an element of a variable whose type `convertType` takes.
int64_t getElementBytes(mlir::Value variable);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_ENTITIES_H

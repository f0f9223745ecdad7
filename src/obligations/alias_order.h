// MM-ALIAS: two accesses of one thread to the same bytes keep their order if either writes.
//
// The rule is checked within a block, where the source gives a total order. A snapshot operation is
// checked if all of its candidate source accesses have the same address and size.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include "src/obligations/derive_obligations.h"
#include "src/obligations/source_mapping.h"

namespace waitfuzz {

// `origins` has one element for each operation of the snapshot mapping.
void checkAliasOrder(const MappedFunction& mapped_function, llvm::ArrayRef<SourceOrigins> origins,
                     ObligationSet& obligation_set);

}  // namespace waitfuzz

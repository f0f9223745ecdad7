// Distributes the code objects of one file across threads.
//
// Adjacent functions share most of their instructions, and each thread decodes them separately. So
// each thread checks whole objects, and an object is split across threads only if it would leave
// the other threads idle.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "llvm/ADT/FunctionExtras.h"

#include "src/lift/container.h"
#include "src/report/report.h"

namespace waitfuzz {

class ObjectQueue {
 public:
  // The objects' reports are appended to `report` in the order in which the objects were added.
  explicit ObjectQueue(Report& report) : report_(report) {}

  // `storage` is kept alive until `check` has run.
  void addObject(size_t code_size, const Storage& storage, llvm::unique_function<Report()> check);
  void runJobs();

 private:
  struct Job {
    size_t size;
    llvm::unique_function<Report()> check;
    Report report;
  };

  Report& report_;
  std::vector<Job> jobs_;
  std::set<Storage> retained_storage_;
  size_t retained_bytes_ = 0;
};

}  // namespace waitfuzz

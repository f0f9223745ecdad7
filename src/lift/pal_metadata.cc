#include "src/lift/pal_metadata.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"

namespace waitfuzz {

// Reads `note` as a flat sequence, since LLVM's document reader aborts on a non-scalar key.
std::vector<HardwareStage> readHardwareStages(llvm::StringRef note) {
  namespace msgpack = llvm::msgpack;
  std::vector<std::pair<std::string, std::optional<bool>>> stages;
  msgpack::Reader reader(note);
  llvm::StringRef key;
  for (msgpack::Object object; llvm::expectedToOptional(reader.read(object)).value_or(false);) {
    const llvm::StringRef text = object.Kind == msgpack::Type::String ? object.Raw : "";
    if (object.Kind == msgpack::Type::Map &&
        llvm::is_contained({".ls", ".hs", ".es", ".gs", ".vs", ".ps", ".cs"}, key)) {
      stages.emplace_back(("_amdgpu_" + key.drop_front() + "_main").str(), std::nullopt);
    } else if (!stages.empty() && key == ".entry_point_symbol" && !text.empty()) {
      stages.back().first = text;
    } else if (!stages.empty() && key == ".wavefront_size" &&
               (object.Kind == msgpack::Type::UInt || object.Kind == msgpack::Type::Int)) {
      stages.back().second =
          (object.Kind == msgpack::Type::UInt ? object.UInt == 32 : object.Int == 32);
    }
    key = text;
  }
  std::vector<HardwareStage> result;
  for (const auto& [entry_point, wave32] : stages) {
    if (wave32) result.push_back({entry_point, *wave32});
  }
  return result;
}

}  // namespace waitfuzz

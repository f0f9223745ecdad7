#include "src/triage/stored_json.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

// LLVM's parser recurses once per nesting level. The stored formats have four levels.
constexpr int kMaxDepth = 64;

bool exceedsMaxDepth(llvm::StringRef text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string && text[i] == '\\') ++i;
    if (in_string) continue;
    if (text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ']' || text[i] == '}') --depth;
  }
  return depth > kMaxDepth;
}

}  // namespace

llvm::Error readStoredJson(llvm::StringRef text, const std::string& file,
                           llvm::function_ref<bool(llvm::json::ObjectMapper&)> read_members) {
  const auto make_error = [&](const std::string& reason) {
    return llvm::createStringError(file + ": " + reason);
  };
  if (exceedsMaxDepth(text))
    return make_error(std::format("nests deeper than {} levels", kMaxDepth));
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value) return make_error("not JSON: " + llvm::toString(value.takeError()));
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper(*value, root);
  int version = 0;
  if (!mapper || !mapper.map("version", version))
    return make_error(llvm::toString(root.getError()));
  if (version != kFormatVersion) {
    return llvm::make_error<UnknownFormatVersion>(
        std::format("{}: has format version {}, and this waitfuzz reads version {}", file, version,
                    kFormatVersion));
  }
  return read_members(mapper) ? llvm::Error::success()
                              : make_error(llvm::toString(root.getError()));
}

}  // namespace waitfuzz

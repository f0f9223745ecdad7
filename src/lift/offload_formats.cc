#include "src/lift/offload_formats.h"

#include <algorithm>
#include <cstring>

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FormatVariadic.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

using Cursor = llvm::DataExtractor::Cursor;
using CompressedHeader = llvm::object::CompressedOffloadBundle::CompressedBundleHeader;

llvm::DataExtractor makeExtractor(llvm::StringRef bytes) {
  return {bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8};
}

bool containsRange(llvm::StringRef bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

// Each measure function returns 0 unless `bytes` starts with a valid header. The magic number alone
// is insufficient, since host code that handles the format also contains it.

uint64_t measureCodeObject(llvm::StringRef bytes) {
  llvm::ELF::Elf64_Ehdr header{};
  if (bytes.size() < sizeof(header)) return 0;
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.e_machine != llvm::ELF::EM_AMDGPU || header.e_ehsize != sizeof(header)) return 0;
  llvm::ELF::Elf64_Shdr section{};
  const uint64_t table_size = header.e_shnum * sizeof(section);
  if (!containsRange(bytes, header.e_shoff, table_size)) return sizeof(header);
  uint64_t size = std::max(sizeof(header), header.e_shoff + table_size);
  for (uint64_t offset = 0; offset < table_size; offset += sizeof(section)) {
    std::memcpy(&section, bytes.data() + header.e_shoff + offset, sizeof(section));
    if (section.sh_type != llvm::ELF::SHT_NOBITS &&
        containsRange(bytes, section.sh_offset, section.sh_size))
      size = std::max(size, section.sh_offset + section.sh_size);
  }
  return size;
}

uint64_t measurePackage(llvm::Expected<OffloadPackage> package) {
  const std::optional<OffloadPackage> parsed_package = llvm::expectedToOptional(std::move(package));
  return parsed_package && !parsed_package->images.empty() ? parsed_package->size : 0;
}

uint64_t measureCompressedBundle(llvm::StringRef bytes) {
  const auto header = llvm::expectedToOptional(CompressedHeader::tryParse(bytes));
  return header ? std::min<uint64_t>(header->FileSize.value_or(bytes.size()), bytes.size()) : 0;
}

}  // namespace

llvm::Expected<OffloadPackage> readBundle(llvm::StringRef bytes) {
  llvm::DataExtractor data = makeExtractor(bytes);
  Cursor cursor(kBundleMagic.size());
  OffloadPackage package;
  uint64_t total_size = 0;
  for (uint64_t remaining_count = data.getU64(cursor); cursor && remaining_count != 0;
       --remaining_count) {
    const uint64_t offset = data.getU64(cursor);
    const uint64_t size = data.getU64(cursor);
    const llvm::StringRef id = data.getBytes(cursor, data.getU64(cursor));
    if (!cursor) break;
    if (id.empty() || id.size() > 1024)
      return llvm::createStringError("a damaged offload bundle: an entry has no valid id");
    if (size != 0 && (offset < cursor.tell() || !containsRange(bytes, offset, size))) {
      return llvm::createStringError("a truncated or damaged offload bundle: " + id +
                                     " lies outside it");
    }
    total_size += size;
    if (total_size > bytes.size())
      return llvm::createStringError("a damaged offload bundle: its entries overlap");
    package.size = std::max(package.size, size == 0 ? 0 : offset + size);
    package.images.push_back({id.str(), bytes.substr(offset, size)});
  }
  if (!cursor) {
    return llvm::createStringError("a truncated offload bundle: " +
                                   llvm::toString(cursor.takeError()));
  }
  package.size = std::max(package.size, cursor.tell());
  return package;
}

// Version 1 has one entry, and gives its size. Version 2 gives the number of entries, and the size
// of each string value.
llvm::Expected<OffloadPackage> readOffloadBinary(llvm::StringRef bytes) {
  constexpr uint64_t kHeaderSize = 32;
  constexpr uint64_t kMaxStrings = 1024;
  llvm::DataExtractor data = makeExtractor(bytes);
  Cursor cursor(kOffloadBinaryMagic.size());
  const uint32_t version = data.getU32(cursor);
  OffloadPackage package{.size = data.getU64(cursor)};
  const uint64_t entry_offset = data.getU64(cursor);
  const uint64_t entry_count = version == 1 ? 1 : data.getU64(cursor);
  bool is_valid =
      (version == 1 || version == 2) && package.size >= kHeaderSize && package.size <= bytes.size();
  const auto read_string = [&](uint64_t offset) {
    return bytes.substr(offset, 256).split('\0').first;
  };
  uint64_t total_size = 0;
  cursor.seek(entry_offset);
  for (uint64_t i = 0; is_valid && cursor && i < entry_count; ++i) {
    data.skip(cursor, 8);  // The image kind, the offload kind, and the flags.
    uint64_t string_offset = data.getU64(cursor);
    const uint64_t string_count = std::min(data.getU64(cursor), kMaxStrings);
    const uint64_t offset = data.getU64(cursor);
    const uint64_t size = data.getU64(cursor);
    total_size += size;
    is_valid = containsRange(bytes, offset, size) && total_size <= package.size;
    llvm::StringRef triple;
    llvm::StringRef gpu;
    for (uint64_t string_index = 0; string_index < string_count; ++string_index) {
      const llvm::StringRef key = read_string(data.getU64(&string_offset));
      const llvm::StringRef value = read_string(data.getU64(&string_offset));
      if (version == 2) string_offset += 8;
      if (key == "triple") triple = value;
      if (key == "arch") gpu = value;
    }
    package.images.push_back({(triple + "-" + gpu).str(), bytes.substr(offset, size)});
  }
  if (llvm::errorToBool(cursor.takeError()) || !is_valid) {
    return llvm::createStringError(
        std::format("a truncated or damaged offload binary of version {}", version));
  }
  return package;
}

llvm::Expected<DecompressedBundle> decompressBundle(llvm::StringRef bytes) {
  const auto make_error = [](const llvm::Twine& reason) {
    return llvm::createStringError("a truncated or damaged compressed bundle: " + reason);
  };
  auto header = CompressedHeader::tryParse(bytes);
  if (!header) return make_error(llvm::toString(header.takeError()));
  size_t size = header->UncompressedFileSize;
  if (size > kMaxBundleBytes)
    return llvm::createStringError("a compressed bundle is larger than the limit of 8 GiB");
  // The header size depends on the version. Version 1 does not store the total size.
  const size_t start = header->Version == 1 ? 20 : (header->Version == 2 ? 24 : 32);
  const uint64_t end = header->FileSize.value_or(bytes.size());
  if (end > bytes.size() || end < start) return make_error("it ends early");
  // At its maximum ratio, zstd encodes a block of 128 KiB in 4 bytes.
  constexpr uint64_t kMaxRatio = 1 << 15;
  if (size > (end - start) * kMaxRatio)
    return make_error(llvm::formatv("{0:N} bytes cannot expand to {1:N}", end - start, size));
  std::unique_ptr<llvm::WritableMemoryBuffer> buffer =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(size);
  if (!buffer)
    return llvm::createStringError(
        llvm::formatv("no memory to unpack a bundle of {0:N} bytes", size));
  const auto input = llvm::arrayRefFromStringRef(bytes.slice(start, end));
  auto* output = reinterpret_cast<uint8_t*>(buffer->getBufferStart());
  if (llvm::Error error = header->CompressionFormat == llvm::compression::Format::Zlib
                              ? llvm::compression::zlib::decompress(input, output, size)
                              : llvm::compression::zstd::decompress(input, output, size))
    return make_error(llvm::toString(std::move(error)));
  if (size != buffer->getBufferSize()) return make_error("it unpacks to less than it declares");
  return DecompressedBundle{std::move(buffer), end};
}

std::vector<llvm::StringRef> findEmbeddedCode(llvm::StringRef data) {
  struct EmbeddedFormat {
    llvm::StringRef magic;
    uint64_t (*measure)(llvm::StringRef);
    size_t next_offset = 0;
  };
  EmbeddedFormat formats[] = {
      {kElfMagic, measureCodeObject},
      {kBundleMagic, [](llvm::StringRef bytes) { return measurePackage(readBundle(bytes)); }},
      {kOffloadBinaryMagic,
       [](llvm::StringRef bytes) { return measurePackage(readOffloadBinary(bytes)); }},
      {kCompressedBundleMagic, measureCompressedBundle}};
  for (EmbeddedFormat& format : formats) format.next_offset = data.find(format.magic);
  std::vector<llvm::StringRef> images;
  while (true) {
    const EmbeddedFormat& next_format =
        *std::ranges::min_element(formats, {}, &EmbeddedFormat::next_offset);
    const size_t offset = next_format.next_offset;
    if (offset == llvm::StringRef::npos) return images;
    const uint64_t size = next_format.measure(data.substr(offset));
    if (size != 0) images.push_back(data.substr(offset, size));
    const size_t end = offset + std::max<uint64_t>(size, 1);
    for (EmbeddedFormat& format : formats) {
      if (format.next_offset < end) format.next_offset = data.find(format.magic, end);
    }
  }
}

}  // namespace waitfuzz

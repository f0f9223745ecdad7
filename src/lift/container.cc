#include "src/lift/container.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

#include "src/lift/offload_formats.h"
#include "src/support/files.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

namespace object = llvm::object;

constexpr unsigned kMaxNesting = 6;

bool isArchive(llvm::StringRef bytes) {
  return bytes.starts_with(object::ArchiveMagic) || bytes.starts_with(object::ThinArchiveMagic);
}

bool isPackage(llvm::StringRef bytes) {
  return bytes.starts_with(kBundleMagic) || bytes.starts_with(kCompressedBundleMagic) ||
         bytes.starts_with(kOffloadBinaryMagic);
}

bool isBitcode(llvm::StringRef bytes) {
  return llvm::identify_magic(bytes) == llvm::file_magic::bitcode;
}

// `id` is a target triple or a bundle id, from any LLVM release.
bool isAmdGpuId(llvm::StringRef id) {
  return id.contains("amdgcn") || id.contains("amdgpu") || id.contains("-amd-") ||
         id.contains("gfx");
}

// Host bitcode embeds device code as a constant with one of these names.
bool mayContainDeviceCode(llvm::StringRef bitcode) {
  const auto triple = llvm::expectedToOptional(llvm::getBitcodeTargetTriple({bitcode, ""}));
  return !triple || isAmdGpuId(*triple) || bitcode.contains("__hip_fatbin") ||
         bitcode.contains("llvm.embedded.object");
}

Member makeChild(const Member& parent, llvm::StringRef name) {
  return {parent.path + (parent.path.empty() ? "" : "/") + name.str(), parent.gpu};
}

Member makeChildForId(const Member& parent, llvm::StringRef id) {
  const llvm::StringRef target_id = id.substr(id.find("gfx"));
  Member child = makeChild(parent, target_id.empty() ? id : target_id);
  if (!target_id.empty()) child.gpu = target_id.split(':').first;
  return child;
}

class ContainerWalker {
 public:
  ContainerWalker(const std::string& path, const ContainerVisitor& visitor)
      : path_(path), visitor_(visitor) {}

  // `bytes` is expected to contain code.
  void walkMember(llvm::StringRef bytes, const Member& member) {
    const llvm::SaveAndRestore saved_depth(depth_, depth_ + 1);
    if (llvm::Error error = walkByFormat(bytes, member))
      visitor_.on_error(member, std::move(error));
  }

 private:
  llvm::Error walkByFormat(llvm::StringRef bytes, const Member& member) {
    if (depth_ > kMaxNesting) return llvm::createStringError("its containers nest too deeply");
    if (bytes.starts_with(kElfMagic)) return walkElf(bytes, member);
    if (isArchive(bytes)) return walkArchive(bytes, member);
    if (isPackage(bytes)) return walkPackages(bytes, member);
    if (!isBitcode(bytes)) {
      visitor_.on_unchecked(member, bytes.empty() ? "it is empty" : "it is no ELF code object");
    } else if (!member.gpu.empty() || mayContainDeviceCode(bytes)) {
      visitor_.on_unchecked(
          member, "it is LLVM bitcode. Link it and check the result, or use `waitfuzz verify`");
    }
    return llvm::Error::success();
  }

  llvm::Error walkElf(llvm::StringRef bytes, const Member& member) {
    // The ELF reader requires aligned tables, which a bundle or an archive does not guarantee.
    const llvm::SaveAndRestore saved_storage(storage_);
    if (!llvm::isAddrAligned(llvm::Align(8), bytes.data())) {
      storage_ = llvm::MemoryBuffer::getMemBufferCopy(bytes);
      bytes = storage_->getBuffer();
    }
    auto file = object::ObjectFile::createELFObjectFile({bytes, member.path});
    if (!file)
      return llvm::createStringError("a truncated or damaged ELF file: " +
                                     llvm::toString(file.takeError()));
    const auto* elf = llvm::dyn_cast<object::ELF64LEObjectFile>(file->get());
    if (elf != nullptr && elf->getELFFile().getHeader().e_machine == llvm::ELF::EM_AMDGPU)
      return visitor_.on_object(*elf, member, storage_);
    if (!member.gpu.empty())
      return llvm::createStringError("an ELF file that is listed for " + member.gpu +
                                     ", and is not for an AMD GPU");
    if ((*file)->sections().empty()) walkEmbeddedCode(bytes, makeChild(member, "file"));
    for (const object::SectionRef& section : (*file)->sections()) {
      // A separate debug information file has section headers but no section contents.
      if (section.isVirtual() || section.isDebugSection()) continue;
      llvm::Expected<llvm::StringRef> contents = section.getContents();
      if (!contents) return contents.takeError();
      llvm::StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
      if (name == ".hip_fatbin" || name == ".llvm.offloading") {
        walkMember(*contents, member);
      } else if (name.consume_front(kBundleMagic)) {
        walkImage({name.str(), *contents}, member);
      } else {
        walkEmbeddedCode(*contents, makeChild(member, name));
      }
    }
    return llvm::Error::success();
  }

  void walkEmbeddedCode(llvm::StringRef data, const Member& section) {
    for (const llvm::StringRef code : findEmbeddedCode(data))
      walkMember(code, {std::format("{}+{:#x}", section.path, code.data() - data.data())});
  }

  llvm::Error walkArchive(llvm::StringRef bytes, const Member& member) {
    auto archive = object::Archive::create({bytes, path_});
    if (!archive) return archive.takeError();
    llvm::Error iteration_error = llvm::Error::success();
    for (const object::Archive::Child& child : (*archive)->children(iteration_error)) {
      const llvm::StringRef name = llvm::expectedToOptional(child.getName()).value_or("?");
      const Member child_member = makeChild(member, name);
      const llvm::SaveAndRestore saved_storage(storage_);
      llvm::Expected<llvm::StringRef> contents =
          (*archive)->isThin() ? loadThinMember(child) : child.getBuffer();
      if (!contents) {
        visitor_.on_error(child_member, contents.takeError());
      } else if (isContainer(*contents) || contents->empty() || contents->contains('\0') ||
                 llvm::is_contained({".o", ".co", ".hsaco", ".s", ".asm", ".amdgcn"},
                                    llvm::sys::path::extension(name).lower())) {
        walkMember(*contents, child_member);
      }
    }
    return iteration_error;
  }

  llvm::Expected<llvm::StringRef> loadThinMember(const object::Archive::Child& child) {
    llvm::Expected<std::string> path = child.getFullName();
    if (!path) return path.takeError();
    if (!llvm::sys::fs::is_regular_file(*path))
      return llvm::createStringError("the thin archive refers to " + *path + ", which is no file");
    if (llvm::Error error = openInput(*path).moveInto(storage_)) return error;
    return storage_->getBuffer();
  }

  // The linker concatenates the packages of a library, with zero padding between them.
  llvm::Error walkPackages(llvm::StringRef bytes, const Member& member) {
    for (unsigned package_number = 1; isPackage(bytes); ++package_number) {
      llvm::Expected<uint64_t> size = walkPackage(
          bytes, package_number == 1 ? member : makeChild(member, std::to_string(package_number)));
      if (!size) return size.takeError();
      bytes = bytes.substr(*size);
      bytes = bytes.substr(bytes.find_first_not_of('\0'));
    }
    if (bytes.empty()) return llvm::Error::success();
    return llvm::createStringError("something other than a bundle follows an offload bundle");
  }

  // Returns the package's size.
  llvm::Expected<uint64_t> walkPackage(llvm::StringRef bytes, const Member& member) {
    if (bytes.starts_with(kCompressedBundleMagic)) {
      llvm::Expected<DecompressedBundle> bundle = decompressBundle(bytes);
      if (!bundle) return bundle.takeError();
      const llvm::SaveAndRestore saved_storage(storage_, Storage(std::move(bundle->buffer)));
      walkMember(storage_->getBuffer(), member);
      return bundle->compressed_size;
    }
    llvm::Expected<OffloadPackage> package =
        bytes.starts_with(kBundleMagic) ? readBundle(bytes) : readOffloadBinary(bytes);
    if (!package) return package.takeError();
    for (const OffloadPackage::Image& image : package->images) walkImage(image, member);
    return package->size;
  }

  void walkImage(const OffloadPackage::Image& image, const Member& parent) {
    if (isAmdGpuId(image.id) || isContainer(image.bytes))
      walkMember(image.bytes, makeChildForId(parent, image.id));
  }

  const std::string& path_;
  const ContainerVisitor& visitor_;
  Storage storage_;
  unsigned depth_ = 0;
};

}  // namespace

bool isContainer(llvm::StringRef bytes) {
  return bytes.starts_with(kElfMagic) || isArchive(bytes) || isPackage(bytes);
}

void visitContainer(llvm::StringRef bytes, const std::string& path,
                    const ContainerVisitor& visitor) {
  ContainerWalker(path, visitor).walkMember(bytes, {});
}

}  // namespace waitfuzz

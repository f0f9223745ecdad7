#include "src/lift/object.h"

#include <limits>
#include <map>
#include <optional>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Endian.h"

#include "src/lift/pal_metadata.h"

namespace llvm {
// LLVM does not install the header that declares this class.
class AMDGPUTargetStreamer {
 public:
  static unsigned getElfMach(StringRef gpu);
};
}  // namespace llvm

namespace waitfuzz {
namespace {

namespace elf = llvm::ELF;
namespace hsa = llvm::amdhsa;
using File = llvm::object::ELF64LEFile;
using llvm::support::endian::read16le;
using llvm::support::endian::read32le;

Modes readKernelModes(const Code& code, const uint8_t* descriptor) {
  Modes modes = code.modes;
  const Family& family = *code.target->family;
  if (family.hasAllFeatures(kWave32 | kWave64)) {
    modes.wave32 = (read16le(descriptor + hsa::KERNEL_CODE_PROPERTIES_OFFSET) &
                    hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0;
  }
  modes.memory_ordered = (read32le(descriptor + hsa::COMPUTE_PGM_RSRC1_OFFSET) &
                          hsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_MEM_ORDERED) != 0;
  if (family.hasAllFeatures(kAgprMemory)) {
    modes.flat_is_global |= (read32le(descriptor + hsa::COMPUTE_PGM_RSRC3_OFFSET) &
                             hsa::COMPUTE_PGM_RSRC3_GFX90A_TG_SPLIT) != 0;
  }
  return modes;
}

class ObjectReader {
 public:
  ObjectReader(const File& file, Code& code) : file_(file), code_(code) {}

  llvm::Error readCode() {
    if (llvm::Error error = file_.sections().moveInto(headers_)) return error;
    if (headers_.empty()) return llvm::createStringError("it has no section headers");
    const File::Elf_Shdr* symbols = nullptr;
    for (const auto& [index, header] : llvm::enumerate(headers_)) {
      if (header.sh_type == elf::SHT_SYMTAB ||
          (header.sh_type == elf::SHT_DYNSYM && symbols == nullptr))
        symbols = &header;
      if (header.sh_type == elf::SHT_NOTE) readNotes(header);
      code_.may_be_compiled |= isWrittenByCompiler(header);
      if ((header.sh_flags & elf::SHF_EXECINSTR) == 0) continue;
      if (header.sh_type != elf::SHT_PROGBITS)
        return llvm::createStringError("a section of code has no contents");
      if (header.sh_size > std::numeric_limits<int32_t>::max()) {
        return llvm::createStringError("a section of code is larger than the limit of 2 GiB");
      }
      Section& section = sections_[index];
      section.address = header.sh_addr;
      if (llvm::Error error = file_.getSectionContents(header).moveInto(section.bytes))
        return error;
    }
    if (llvm::Error error = readRelocations()) return error;
    if (llvm::Error error = symbols != nullptr ? readSymbols(*symbols) : llvm::Error::success())
      return error;
    for (auto& [index, section] : sections_) {
      for (Label& label : section.labels) {
        if (const auto kernel = kernel_modes_.find(label.name); kernel != kernel_modes_.end()) {
          label.kind = Label::Kind::Kernel;
          label.modes = kernel->second;
          code_.modes.wave32 = label.modes.wave32;  // Its callees use the same wave size.
          code_.has_wave_size = true;
        }
      }
      section.sortByOffset();
      code_.sections.push_back(std::move(section));
    }
    return llvm::Error::success();
  }

 private:
  bool isWrittenByCompiler(const File::Elf_Shdr& header) const {
    const llvm::StringRef name =
        llvm::expectedToOptional(file_.getSectionName(header)).value_or("");
    if (name != ".comment") return name == ".AMDGPU.gpr_maximums" || name == ".AMDGPU.csdata";
    const auto contents = llvm::expectedToOptional(file_.getSectionContents(header));
    return contents && llvm::toStringRef(*contents).contains("clang version");
  }

  // A note that cannot be read leaves the wave size unknown.
  void readNotes(const File::Elf_Shdr& header) {
    if (file_.getHeader().e_ident[elf::EI_OSABI] != elf::ELFOSABI_AMDGPU_PAL) return;
    llvm::Error error = llvm::Error::success();
    for (const File::Elf_Note note : file_.notes(header, error)) {
      if (note.getType() != elf::NT_AMDGPU_METADATA) continue;
      for (const HardwareStage& stage : readHardwareStages(note.getDescAsStringRef(4)))
        setWaveSize(stage.entry_point, stage.wave32);
    }
    llvm::consumeError(std::move(error));
  }

  void setWaveSize(llvm::StringRef kernel, bool wave32) {
    if (code_.target->family->hasAllFeatures(kWave32 | kWave64))
      kernel_modes_.try_emplace(kernel, code_.modes).first->second.wave32 = wave32;
  }

  llvm::Error readRelocations() {
    for (const File::Elf_Shdr& header : headers_) {
      const auto section = sections_.find(header.sh_info);
      if (section == sections_.end()) continue;
      const auto add_relocations = [&](auto relocations) -> llvm::Error {
        if (!relocations) return relocations.takeError();
        for (const auto& relocation : *relocations)
          section->second.relocations.push_back(relocation.r_offset - section->second.address);
        return llvm::Error::success();
      };
      if (llvm::Error error = header.sh_type == elf::SHT_RELA ? add_relocations(file_.relas(header))
                              : header.sh_type == elf::SHT_REL ? add_relocations(file_.rels(header))
                                                               : llvm::Error::success()) {
        return error;
      }
    }
    return llvm::Error::success();
  }

  llvm::Error readSymbols(const File::Elf_Shdr& table) {
    llvm::Expected<File::Elf_Sym_Range> symbols = file_.symbols(&table);
    if (!symbols) return symbols.takeError();
    if (symbols->empty()) return llvm::createStringError("its symbol table is empty");
    llvm::Expected<llvm::StringRef> names = file_.getStringTableForSymtab(table);
    if (!names) return names.takeError();
    for (const File::Elf_Sym& symbol : *symbols) {
      llvm::Expected<llvm::StringRef> name = symbol.getName(*names);
      if (!name) return name.takeError();
      if (name->empty() || symbol.st_shndx == 0 || symbol.st_shndx >= headers_.size()) continue;
      const File::Elf_Shdr& header = headers_[symbol.st_shndx];
      const uint64_t offset = symbol.st_value - header.sh_addr;
      const auto section = sections_.find(symbol.st_shndx);
      const bool is_in_bounds =
          offset <= header.sh_size && symbol.st_size <= header.sh_size - offset;
      if (symbol.getType() == elf::STT_FUNC && (section == sections_.end() || !is_in_bounds))
        return llvm::createStringError("the function " + *name + " lies outside the code");
      if (section != sections_.end() && symbol.getType() == elf::STT_OBJECT && is_in_bounds)
        section->second.data_ranges.emplace_back(offset, offset + symbol.st_size);
      if (name->consume_back(".kd")) {
        llvm::Expected<llvm::ArrayRef<uint8_t>> bytes = file_.getSectionContents(header);
        if (!bytes) return bytes.takeError();
        if (offset < bytes->size() && bytes->size() - offset >= sizeof(hsa::kernel_descriptor_t)) {
          kernel_modes_[*name] = readKernelModes(code_, bytes->data() + offset);
        }
      } else if (section != sections_.end() && offset < header.sh_size &&
                 symbol.getType() != elf::STT_OBJECT) {
        addLabel(section->second, symbol, offset, *name);
      }
    }
    return llvm::Error::success();
  }

  void addLabel(Section& section, const File::Elf_Sym& symbol, uint32_t offset,
                llvm::StringRef name) {
    Label label{offset, symbol.isExternal() ? Label::Kind::Global : Label::Kind::Local, name,
                code_.modes};
    if (symbol.getType() == elf::STT_FUNC) label.kind = Label::Kind::Function;
    if (symbol.st_size != 0 && symbol.st_size <= section.bytes.size())
      label.end = offset + symbol.st_size;
    if (symbol.getType() == elf::STT_AMDGPU_HSA_KERNEL) {
      // In code object version 2, a header of this size precedes the code.
      constexpr uint32_t kHeaderSize = 256;
      label.kind = Label::Kind::Kernel;
      label.offset += kHeaderSize;
      section.data_ranges.emplace_back(offset, label.offset);
      // The header stores the base-2 logarithm of the wave size.
      constexpr uint32_t kWaveSizeOffset = 103;
      if (label.offset <= section.bytes.size())
        setWaveSize(name, section.bytes[offset + kWaveSizeOffset] == 5);
    }
    section.labels.push_back(label);
  }

  const File& file_;
  Code& code_;
  File::Elf_Shdr_Range headers_;
  std::map<size_t, Section> sections_;
  llvm::StringMap<Modes> kernel_modes_;
};

}  // namespace

std::string getTargetId(const llvm::object::ELF64LEObjectFile& object) {
  const auto& header = object.getELFFile().getHeader();
  const unsigned machine = header.e_flags & elf::EF_AMDGPU_MACH;
  const auto target = llvm::find_if(getTargets(), [&](const Target& other) {
    return llvm::AMDGPUTargetStreamer::getElfMach(other.name) == machine ||
           std::ranges::contains(other.aliases, machine, &TargetAlias::elf_machine);
  });
  if (machine == elf::EF_AMDGPU_MACH_NONE || target == getTargets().end()) return "";
  std::string id(target->name);
  if (header.e_ident[elf::EI_ABIVERSION] < elf::ELFABIVERSION_AMDGPU_HSA_V4) {
    return id + ((header.e_flags & elf::EF_AMDGPU_FEATURE_XNACK_V3) != 0 &&
                         header.e_ident[elf::EI_OSABI] == elf::ELFOSABI_AMDGPU_HSA
                     ? ":xnack+"
                     : "");
  }
  const unsigned ecc = header.e_flags & elf::EF_AMDGPU_FEATURE_SRAMECC_V4;
  const unsigned xnack = header.e_flags & elf::EF_AMDGPU_FEATURE_XNACK_V4;
  if (ecc == elf::EF_AMDGPU_FEATURE_SRAMECC_ON_V4) id += ":sramecc+";
  if (ecc == elf::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4) id += ":sramecc-";
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_ON_V4) id += ":xnack+";
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_OFF_V4) id += ":xnack-";
  return id;
}

llvm::Expected<Code> readObject(const llvm::object::ELF64LEObjectFile& object, const Target& target,
                                const std::string& features) {
  Code code{&target, computeModes(target, features)};
  code.has_wave_size =
      !target.family->hasAllFeatures(kWave32 | kWave64) || features.contains("wavefrontsize");
  if (llvm::Error error = ObjectReader(object.getELFFile(), code).readCode()) return error;
  return code;
}

}  // namespace waitfuzz

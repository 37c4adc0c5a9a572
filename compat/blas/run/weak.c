#include "run/weak.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/loader.h"

#if __ELF_NATIVE_CLASS == 32
#define SYMBOL_INDEX ELF32_R_SYM
#else
#define SYMBOL_INDEX ELF64_R_SYM
#endif

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
typedef struct object {
  const struct dl_phdr_info *image;
  const ElfW(Sym) * symbols;
  const char *names;
  const ElfW(Rela) * relocations;
  size_t relocation_count;
} object;

// The segment of that type, with those flags, that holds the address; or the first, for 0.
static const ElfW(Phdr) * segment(const struct dl_phdr_info *image, ElfW(Word) type,
                                  ElfW(Word) flags, uintptr_t address) {
  for (int i = 0; i < image->dlpi_phnum; i++) {
    const ElfW(Phdr) *header = &image->dlpi_phdr[i];
    if (header->p_type == type && (header->p_flags & flags) == flags &&
        (!address || address - image->dlpi_addr - header->p_vaddr < header->p_memsz))
      return header;
  }
  return NULL;
}

static object read_object(const struct dl_phdr_info *image) {
  object of = {.image = image};
  const ElfW(Phdr) *dynamic = segment(image, PT_DYNAMIC, 0, 0);
  const ElfW(Dyn) *entry = dynamic ? (const void *)(image->dlpi_addr + dynamic->p_vaddr) : NULL;
  for (; entry && entry->d_tag != DT_NULL; entry++) {
    // Some loaders have added the base to these, and some have not.
    const uintptr_t value = entry->d_un.d_ptr;
    const void *table = (const void *)(value < image->dlpi_addr ? value + image->dlpi_addr : value);
    if (entry->d_tag == DT_SYMTAB)
      of.symbols = table;
    else if (entry->d_tag == DT_STRTAB)
      of.names = table;
    else if (entry->d_tag == DT_RELA)
      of.relocations = table;
    else if (entry->d_tag == DT_RELASZ)
      of.relocation_count = value / sizeof *of.relocations;
  }
  return of;
}

// The loader has made the whole pages of the segment PT_GNU_RELRO read-only.
static void clear(const struct dl_phdr_info *image, void **place) {
  const uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE), page = (uintptr_t)place & -size;
  const ElfW(Phdr) *sealed = segment(image, PT_GNU_RELRO, 0, (uintptr_t)place);
  const bool is_read_only =
      sealed && page + size <= image->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
  if (is_read_only && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0)
    return;
  *place = NULL;
  if (is_read_only)
    mprotect((void *)page, size, PROT_READ);
}

static void clear_in(const struct dl_phdr_info *image) {
  const object of = read_object(image);
  for (size_t i = 0; of.symbols && of.relocations && i < of.relocation_count; i++) {
    const ElfW(Sym) *symbol = &of.symbols[SYMBOL_INDEX(of.relocations[i].r_info)];
    const uintptr_t place = image->dlpi_addr + of.relocations[i].r_offset;
    if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF &&
        place % sizeof(void *) == 0 && segment(image, PT_LOAD, PF_W, place) &&
        blas_object_at(*(void **)place) == blas_own_name() &&
        !dlsym(RTLD_NEXT, of.names + symbol->st_name))
      clear(image, (void **)place);
  }
}
// NOLINTEND(performance-no-int-to-ptr)

typedef struct choice {
  int skipped;
  struct dl_phdr_info image;
} choice;

static int pick(struct dl_phdr_info *image, size_t size, void *context) {
  choice *chosen = context;
  (void)size;
  chosen->image = *image;
  return chosen->skipped-- == 0;
}

// A callback of dl_iterate_phdr that called dlsym would take the loader's locks in the wrong order.
void blas_clear_weak_references(void) {
  choice chosen = {0};
  for (int done = 0; dl_iterate_phdr(pick, &chosen); chosen.skipped = ++done)
    clear_in(&chosen.image);
  dlerror();
}

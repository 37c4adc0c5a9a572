#include "device/identity.h"

#include <string.h>

#include "base/hash.h"
#include "base/integer.h"
#include "base/text.h"
#include "device/architecture.h"

static bool is_alphanumeric(char c) {
  return hn_is_digit(c) || (hn_lower(c) >= 'a' && hn_lower(c) <= 'z');
}

// Appends the text's letters, digits and underscores in lower case, with '-' for each gap.
static void append_slug(char *slug, size_t size, const char *text) {
  size_t length = strlen(slug);
  bool gap = length > 0;
  for (; *text; text++) {
    const bool kept = is_alphanumeric(*text) || *text == '_';
    if (kept && gap && length + 1 < size)
      slug[length++] = '-';
    if (kept && length + 1 < size)
      slug[length++] = hn_lower(*text);
    gap = !kept && length > 0;
  }
  slug[length] = '\0';
}

// OpenCLOn12 names Microsoft as the vendor of any GPU, but passes on its maker's ID.
static const char *maker_of(const hn_device *device) {
  static const struct {
    cl_uint id;
    const char *name;
  } makers[] = {{0x10de, "nvidia"},
                {0x1002, "amd"},
                {0x8086, "intel"},
                {0x5143, "qualcomm"},
                {0x4d4f4351, "qualcomm"}};
  for (int i = 0; i < HN_COUNT(makers) && hn_find_nocase(device->vendor, "microsoft"); i++)
    if (device->vendor_id == makers[i].id)
      return makers[i].name;
  return device->vendor;
}

static void find_vendor(const hn_device *device, char vendor[HN_WORD_BYTES]) {
  static const char *const clues[][2] = {{"portable computing", "pocl"},
                                         {"pocl", "pocl"},
                                         {"nvidia", "nvidia"},
                                         {"advanced micro", "amd"},
                                         {"amd", "amd"},
                                         {"intel", "intel"},
                                         {"qualcomm", "qualcomm"},
                                         {"apple", "apple"},
                                         {"imagination", "imagination"},
                                         {"arm", "arm"}};
  // A CPU's kernels depend on who compiles them far more than on who made the chip.
  const char *maker = device->kind == HN_CPU ? device->platform : maker_of(device);
  for (int i = 0; i < HN_COUNT(clues) && !vendor[0]; i++)
    if (hn_find_nocase(maker, clues[i][0]))
      hn_append(vendor, HN_WORD_BYTES, "%s", clues[i][1]);
  if (!vendor[0])
    append_slug(vendor, HN_WORD_BYTES, maker);
  if (!vendor[0])
    hn_append(vendor, HN_WORD_BYTES, HN_UNKNOWN);
}

// PoCL puts its back end and LLVM's name for the chip first: "cpu-skylake-avx512-Intel(R) Xeon".
static const char *skip_pocl_prefix(const char *name) {
  for (;;) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (length == 0 || name[length] != '-' || !name[length + 1])
      return name;
    name += length + 1;
  }
}

// Blanks trademarks, and cuts what drivers append: "@ 3.2GHz", ":xnack-", "(radeonsi, LLVM 15)".
static void remove_decoration(char *name) {
  static const char *const marks[] = {"(R)", "(TM)", "Compute Engine"};
  for (int i = 0; i < HN_COUNT(marks); i++)
    for (const char *mark; (mark = hn_find_nocase(name, marks[i]));)
      memset(name + (mark - name), ' ', strlen(marks[i]));
  name[strcspn(name, "@:[")] = '\0';
  char *bracket = strchr(name, '(');
  if (bracket && strchr(bracket, ','))
    *bracket = '\0';
}

static bool is_noise(const char *word, hn_device_kind kind) {
  static const char *const makers[] = {"NVIDIA", "AMD", "ATI", "Intel", "QUALCOMM", "Mesa"};
  if (kind == HN_CPU)
    return hn_equal_nocase(word, "CPU") || hn_equal_nocase(word, "Processor");
  for (int i = 0; i < HN_COUNT(makers); i++)
    if (hn_equal_nocase(word, makers[i]))
      return true;
  // A Mali's revision: "r1p3".
  return strlen(word) == 4 && word[0] == 'r' && hn_is_digit(word[1]) && word[2] == 'p';
}

static const char *reported_name(const hn_device *device, const hn_identity *identity) {
  const char *adreno = hn_find_nocase(device->version, "Adreno");
  if (strcmp(identity->vendor, "pocl") == 0)
    return skip_pocl_prefix(device->name);
  if (adreno)
    return adreno;
  if (device->kind == HN_CPU || strcmp(identity->vendor, "amd") != 0)
    return device->name;
  if (device->board[0])
    return device->board;
  // One word is a code name, which one driver spells "Fiji" and the next "gfx803".
  const bool code_name =
      !strchr(device->name, ' ') && strncmp(identity->architecture, "gfx", 3) == 0;
  return code_name ? identity->architecture : device->name;
}

hn_identity hn_identify(const hn_device *device) {
  hn_identity identity = {.kind = device->kind};
  find_vendor(device, identity.vendor);
  hn_find_architecture(device, identity.vendor, identity.architecture);

  char name[HN_NAME_BYTES] = "";
  hn_append(name, sizeof name, "%s", reported_name(device, &identity));
  remove_decoration(name);
  char word[HN_NAME_BYTES];
  for (const char *cursor = name; hn_next_word(&cursor, word, sizeof word);)
    if (!is_noise(word, device->kind))
      hn_append(identity.name, sizeof identity.name, "%s%s", identity.name[0] ? " " : "", word);
  if (!identity.name[0])
    hn_append(identity.name, sizeof identity.name, HN_UNKNOWN);
  return identity;
}

bool hn_same_vendor(const hn_identity *a, const hn_identity *b) {
  return a->kind == b->kind && strcmp(a->vendor, b->vendor) == 0;
}

bool hn_same_architecture(const hn_identity *a, const hn_identity *b) {
  return hn_same_vendor(a, b) && strcmp(a->architecture, b->architecture) == 0;
}

static bool same_name(const char *a, const char *b) {
  char first[HN_NAME_BYTES] = "";
  char second[HN_NAME_BYTES] = "";
  append_slug(first, sizeof first, a);
  append_slug(second, sizeof second, b);
  return strcmp(first, second) == 0;
}

bool hn_same_device(const hn_identity *a, const hn_identity *b) {
  return hn_same_architecture(a, b) && same_name(a->name, b->name);
}

bool hn_is_former_identity(const hn_identity *stored, const hn_identity *identity) {
  const bool layered = strcmp(stored->vendor, "microsoft") == 0;
  if (stored->kind != HN_GPU || identity->kind != HN_GPU ||
      hn_same_architecture(stored, identity) || !(layered || hn_same_vendor(stored, identity)))
    return false;
  hn_device named = {.kind = HN_GPU};
  memcpy(named.name, stored->name, sizeof named.name);
  char guess[HN_WORD_BYTES];
  hn_find_architecture(&named, identity->vendor, guess);
  // A code name has given way to its architecture's: see reported_name.
  const bool was_code_name = !strchr(stored->name, ' ') && strcmp(guess, identity->name) == 0 &&
                             strcmp(stored->architecture, HN_UNKNOWN) == 0;
  if (!same_name(stored->name, identity->name) && !was_code_name)
    return false;
  // One name may be several chips', as "Radeon Graphics" is, but then it suggests none of them.
  return layered || strcmp(stored->architecture, HN_UNKNOWN) == 0 ||
         (strcmp(guess, HN_UNKNOWN) != 0 &&
          (strcmp(guess, stored->architecture) == 0 || strcmp(guess, identity->architecture) == 0));
}

uint64_t hn_device_name_hash(const hn_identity *identity) {
  char slug[HN_NAME_BYTES] = "";
  append_slug(slug, sizeof slug, identity->name);
  return hn_hash_string(HN_HASH_START, slug);
}

void hn_identity_file_name(const hn_identity *identity, char name[HN_FILE_NAME_BYTES]) {
  const char *const parts[] = {identity->vendor, hn_device_kind_name(identity->kind),
                               identity->architecture, identity->name};
  name[0] = '\0';
  for (int i = 0; i < HN_COUNT(parts); i++)
    append_slug(name, HN_FILE_NAME_BYTES - strlen(HN_FILE_SUFFIX), parts[i]);
  hn_append(name, HN_FILE_NAME_BYTES, HN_FILE_SUFFIX);
}

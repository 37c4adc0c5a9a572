// A program with no BLAS of its own, like an interpreter: `modules FILE...` opens each privately,
// runs its main, and closes it.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    void *module = dlopen(argv[i], RTLD_NOW);
    int (*run)(void) = NULL;
    if (!module || !(*(void **)&run = dlsym(module, "main"))) {
      puts(dlerror());
      return 1;
    }
    if (run() != 0)
      return 1;
    dlclose(module);
  }
  return 0;
}

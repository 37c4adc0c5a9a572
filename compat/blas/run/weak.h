// A weak reference is how a program asks whether its libraries have a function.
#ifndef HONE_BLAS_WEAK_H
#define HONE_BLAS_WEAK_H

// Makes those null again that the loader has bound to this library, and that no other would have
// satisfied. It is for the objects that the program starts with.
void blas_clear_weak_references(void);

#endif

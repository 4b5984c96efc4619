/* Included before the library's own sources, so that valgrind takes the parsers' error codes as public. */
#ifndef __ASSEMBLER__
#include <valgrind/memcheck.h>
#define PAIRFORGE_REVEAL(pointer, size) VALGRIND_MAKE_MEM_DEFINED(pointer, size)
#endif

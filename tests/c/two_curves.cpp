// A C++ caller of two libraries at once, with the prefixes pf and other. Prints the pairing of each one's generators.
#include "other.h"
#include "pf.h"

#include <array>
#include <cstdio>

#define PRINT_PAIRING(prefix)                                        \
    do {                                                             \
        prefix##_g1 p;                                               \
        prefix##_g2 q;                                               \
        prefix##_gt e;                                               \
        std::array<uint8_t, prefix##_GT_BYTES> data;                 \
        prefix##_g1_generator(&p), prefix##_g2_generator(&q);        \
        prefix##_pairing(&e, &p, &q);                                \
        prefix##_gt_to_bytes(data.data(), &e);                       \
        for (uint8_t byte : data) std::printf("%02x", byte);         \
        std::printf("\n");                                           \
    } while (0)

int main() {
    PRINT_PAIRING(pf);
    PRINT_PAIRING(other);
}
